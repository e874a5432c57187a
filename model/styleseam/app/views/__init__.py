"""The app's pages, and the requests that their script makes."""
