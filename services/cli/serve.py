"""`sidestream serve`"""

from typing import Annotated

import typer

from .app import Db, Device, Models, Profile, app

Host = Annotated[
    str | None,
    typer.Option("--host", metavar="ADDRESS", help="127.0.0.1 by default. Any other needs a user."),
]
Port = Annotated[int | None, typer.Option("--port", metavar="N", help="8000 by default; 0 is any free one.")]


@app.command()
def serve(
    host: Host = None,
    port: Port = None,
    db: Db = None,
    profile: Profile = None,
    device: Device = None,
    models: Models = None,
) -> None:
    """Serve the review page, the API and /metrics."""
    from ...config import load_settings
    from ..store import open_store
    from ..web import server

    settings = load_settings(host=host, port=port, db=db, profile=profile, device=device, models=models)
    with open_store(settings) as store:
        server.serve(store)
