#!/bin/sh
# Reads every graph format back with Graphviz and networkx.
set -eu
apt-get update -qq
apt-get install -y -qq --no-install-recommends graphviz python3-networkx
PYTHON=/usr/bin/python3 npm run test:formats
