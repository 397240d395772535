# Any Debian with Python 3.11 or later in its packages will do.
ARG BASE=docker.io/library/debian:bookworm-slim

FROM ${BASE} AS python
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3 \
    && rm -rf /var/lib/apt/lists/*

FROM python AS build
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates python3-venv \
    && python3 -m venv /opt/uv \
    && /opt/uv/bin/pip install --no-cache-dir "uv==0.14.*"
# A read-only container cannot keep bytecode, so it is compiled here.
ENV UV_PROJECT_ENVIRONMENT=/opt/mathviz UV_PYTHON=/usr/bin/python3 UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --locked --no-default-groups --no-install-project
COPY . .
RUN /opt/uv/bin/uv sync --locked --no-default-groups --no-editable

FROM python
COPY --from=build /opt/mathviz /opt/mathviz
ENV PATH=/opt/mathviz/bin:/usr/bin:/bin
ENV MATHVIZ_ADDRESS=0.0.0.0 MATHVIZ_PORT=5006 MATHVIZ_WORKERS=2 MATHVIZ_NO_BROWSER=1
# Bokeh looks for a home folder when it is imported, and this user has none.
ENV HOME=/nonexistent
USER 10001:10001
EXPOSE 5006
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['MATHVIZ_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["mathviz"]
CMD ["serve"]
