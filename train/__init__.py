"""Makes every model that styleseam ships, and the papers' models. Run it as `python -m train`."""
