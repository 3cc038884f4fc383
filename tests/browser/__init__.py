"""A package, so that Playwright stops after these tests: its event loop would upset Django and asyncio in others."""
