#!/usr/bin/env bash
# Tests the flow on native TensorFlow. Run after `npm ci`; it needs micromamba and a C++ compiler.
# The package's own installer downloads libtensorflow from outside npm, so this builds its binding against conda-forge's.
set -euo pipefail
cd "$(dirname "$0")/.."

home="$PWD/.cache/tensorflow"
package="$home/node_modules/@tensorflow/tfjs-node"

if [ ! -f "$package/lib/napi-v8/tfjs_binding.node" ]; then
  mkdir -p "$home"
  echo '{ "private": true }' >"$home/package.json"
  npm install --prefix "$home" --ignore-scripts --no-audit --no-fund @tensorflow/tfjs-node@4.22.0
  micromamba create --yes --quiet --prefix "$home/conda" --channel conda-forge 'libtensorflow=2.13.1=cpu*'
  mkdir -p "$package/deps"
  ln -sfn "$home/conda/lib" "$package/deps/lib"
  ln -sfn "$home/conda/include" "$package/deps/include"
  # npm puts its own node-gyp on the path of what it runs.
  (cd "$package" && npm exec --call "node-gyp rebuild --loglevel=error --module_name=tfjs_binding \
    --module_path='$package/lib/napi-v8' --napi_build_version=8")
fi
ln -sfn "$package" node_modules/@tensorflow/tfjs-node
npm run test:tensorflow
