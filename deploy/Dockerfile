# Build from the checkout's root: docker build -f deploy/Dockerfile .
FROM python:3.11.13-slim-trixie AS build
# The GPU image adds `gpu`, whose PyTorch brings its own CUDA libraries.
ARG EXTRAS=kafka,x
COPY . /src
RUN python -m venv /opt/sidestream \
    && /opt/sidestream/bin/pip install --no-cache-dir -c /src/constraints.txt "/src[${EXTRAS}]"

FROM python:3.11.13-slim-trixie
# For `backup` and `restore`. It must be no older than the server: both are 17.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home sidestream \
    && install -d -o sidestream -m 700 /data
COPY --from=build /opt/sidestream /opt/sidestream
COPY deploy/healthcheck.py /opt/sidestream/healthcheck.py
ENV PATH=/opt/sidestream/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
# The pseudonym key, sidestream.toml and the watchlist live here.
WORKDIR /data
ENTRYPOINT ["sidestream"]
CMD ["--help"]
