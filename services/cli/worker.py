"""`sidestream worker`"""

import os
import sys
import threading
import traceback
from typing import Annotated, NoReturn

import typer

from ...config import UserError
from ._service import WORKER_METRICS_PORT, MetricsPort, serve_metrics, start_log
from .app import Db, Device, Models, Profile, app
from .output import warn

_RESTART_AFTER_S = 2


@app.command()
def worker(
    stage: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Only spans, normaliser, difficulty or sink. Repeat for neighbours."
        ),
    ] = None,
    metrics_port: MetricsPort = None,
    db: Db = None,
    profile: Profile = None,
    device: Device = None,
    models: Models = None,
) -> None:
    """Run posts from Kafka through the stages into the database, until Ctrl-C. Workers share the load."""
    from ...config import load_settings
    from ...streams.kafka.connection import client_options
    from ...streams.kafka.topics import route

    settings = load_settings(db=db, profile=profile, device=device, models=models, metrics_port=metrics_port)
    chosen = route(settings, stage or ())
    client_options(settings)  # unusable settings end it here, before the slow imports

    from ...streams.kafka.consumer import Disconnected
    from ...streams.kafka.continuity import Skipped
    from ...streams.runner import stop_on_signals
    from ..scaled.working import run_worker

    start_log()
    serve_metrics(settings, WORKER_METRICS_PORT)
    stop = threading.Event()
    with stop_on_signals(stop):
        try:
            run_worker(settings, chosen, stop)
        except (Disconnected, Skipped) as error:
            warn(f"sidestream: {error}; starting again from the last commit")
            if not stop.wait(_RESTART_AFTER_S):
                os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
        except UserError as error:
            warn(f"sidestream: {error}")
            _end(2)
        except KeyboardInterrupt:
            _end(130)
        except Exception:
            traceback.print_exc()
            _end(1)
        _end(0)


def _end(code: int) -> NoReturn:
    """Leave without Python's clean-up, in which Faust could commit a batch that failed."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
