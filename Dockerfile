# Any image with Python 3.15 and pip in /usr/local will do.
ARG BASE=docker.io/library/python:3.15-slim

FROM ${BASE} AS build
RUN python3 -m pip install --no-cache-dir --root-user-action ignore "uv==0.14.*"
# A read-only container cannot keep bytecode, so it is compiled here.
ENV UV_PROJECT_ENVIRONMENT=/opt/mathviz UV_PYTHON=/usr/local/bin/python3 UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-default-groups --no-install-project
COPY . .
RUN uv sync --locked --no-default-groups --no-editable
# Nor can it keep the cut fonts.
RUN XDG_CACHE_HOME=/opt/mathviz/cache /opt/mathviz/bin/python -I -c \
    "from mathviz.app.pages.fonts import MATH, TEXT; MATH.woff(); TEXT.woff()"

FROM ${BASE}
# The official image comes without the standard library's bytecode.
RUN python3 -c "import compileall, re, sysconfig; \
    compileall.compile_dir(sysconfig.get_path('stdlib'), rx=re.compile('/(test|idlelib|site-packages)/'), quiet=1)"
COPY --from=build /opt/mathviz /opt/mathviz
ENV PATH=/opt/mathviz/bin:/usr/bin:/bin XDG_CACHE_HOME=/opt/mathviz/cache
ENV MATHVIZ_ADDRESS=0.0.0.0 MATHVIZ_PORT=5006 MATHVIZ_WORKERS=2 MATHVIZ_NO_BROWSER=1
# Bokeh looks for a home folder when it is imported, and this user has none.
ENV HOME=/nonexistent
USER 10001:10001
EXPOSE 5006
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['MATHVIZ_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["mathviz"]
CMD ["serve"]
