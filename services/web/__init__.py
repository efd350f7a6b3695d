"""The review page and the API. `server.serve` runs them, and `app.create_app` builds them."""
