"""A stand-in for python-slugify, which KubeSpawner brings, for the names in the tests."""

import re


def slugify(text):
    return "-".join(re.findall("[a-z0-9]+", text.lower().replace("\u00df", "ss")))
