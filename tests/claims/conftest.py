import pytest

from mathviz.app.catalog import LESSONS

pytest.register_assert_rewrite(*(f"tests.claims.{slug.replace('-', '_')}" for slug in LESSONS))
