"""The runtime that a static site carries, at fixed versions with their hashes.

To add a package, fetch its browser build and add a line with the file's SHA-256:

    pip download --no-deps --only-binary=:all: --platform PLATFORM --python-version PYTHON NAME
    pip hash NAME-*.whl

Its own dependencies need lines too. A build fails if a lesson imports something that is not here.
"""

PYODIDE = "314.0.8"
# As `npm view pyodide dist.integrity` gives it.
PYODIDE_SHA512 = (
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"

PACKAGES = {
    "attrs==26.2.0": "8ce5fc34601b12750c76ec11f80e940ae90a292b2f881d7f20a2a5a7a6a5f410",
    "cattrs==26.2.1": "a12aaa3453dc8f633a815293179f08b7421ed18d2575c459c3c736f840beac24",
    "contourpy==1.4.0": "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    "numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "param==2.6.0": "57cb4d3134cee7f0d2c207ee9eb4bbfeef97a836dfbdd268b44fec75d9a81def",
    "segno==1.6.6": "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7",
    "typing-extensions==4.16.0": "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
    "xxhash==4.1.0": "eb2a048fad81ab55ef3e835b8440a73bb7b8b709140a1e9fe77091863b2172c5",
}

# Files that no visitor needs, as patterns for `fnmatch`.
UNUSED_IN_PACKAGES = """
    */tests/* */conftest.py *_tests.*.so */_simd.*.so */RECORD *.pyi *.pxd *.pyx *.h *.c *.a
    numpy/f2py/* numpy/testing/* numpy/_pyinstaller/* numpy/_core/include/* numpy/*/_examples/*
"""
UNUSED_IN_STANDARD_LIBRARY = """
    _pyrepl/* multiprocessing/* sqlite3/* unittest/* wsgiref/* xmlrpc/* xml/dom/* xml/etree/*
    email/mime/* email/_header_value_parser.py http/server.py http/cookie*.py
    encodings/cp[5-9]* encodings/mac_* encodings/iso* encodings/koi* encodings/euc_*
    bdb.py pdb.py doctest.py pydoc.py pstats.py profile.py cProfile.py trace.py pickletools.py
    ftplib.py imaplib.py poplib.py smtplib.py mailbox.py socketserver.py optparse.py plistlib.py
    modulefinder.py wave.py _pyio.py
"""
