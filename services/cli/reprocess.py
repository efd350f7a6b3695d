"""`sidestream reprocess`"""

from typing import Annotated

import typer

from ._archives import Workers, progress_bar
from .app import Db, Device, Json, Models, Profile, app
from .output import print_json, warn


@app.command()
def reprocess(
    everything: Annotated[
        bool, typer.Option("--all", help="Also the posts that these models have read.")
    ] = False,
    workers: Workers = None,
    db: Db = None,
    profile: Profile = None,
    device: Device = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Run stored posts through the current models. Reviewers' decisions are kept."""
    from ...config import load_settings
    from .. import reprocessing
    from ..review.audit import local_actor
    from ..store import open_store

    settings = load_settings(db=db, workers=workers, profile=profile, device=device, models=models)
    with open_store(settings, create=False, patient=True) as store, progress_bar("Reprocessing") as progress:
        result = reprocessing.reprocess(store, local_actor(), everything=everything, progress=progress)
    if json:
        print_json(result)
    else:
        print(f"Posts read again: {result.posts:,}.")
    if result.without_text:
        warn(f"Posts whose text is not kept, and whose results stay as they were: {result.without_text:,}.")
    if result.failed:
        warn(f"Posts on which a model failed, and whose results stay as they were: {result.failed:,}.")
