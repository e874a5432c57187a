"""The local web app. It collects files, has the library answer, and shows the library's pages."""
