#!/bin/sh
# Drives the HTML report in Debian's Chromium.
set -eu
apt-get update -qq
apt-get install -y -qq --no-install-recommends chromium fonts-liberation
npm run test:browser
