import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.refusals import CASES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    command = [sys.executable, "-m", "tests.refusals", tmp_path_factory.mktemp("limits")]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parent.parent))


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_within_the_caps(messages, case):
    assert CASES[case] in messages[case.__name__]
