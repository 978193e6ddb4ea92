#!/usr/bin/env bash
# The wheel of the release build, in an empty environment.
# shellcheck source=tools/release/common.sh
source "$(dirname "$0")/common.sh"

install_release
sharing_objects tools/check_wheel.sh "$release_build"
cp build/wheel/*.whl "$SCOREQUANT_RELEASE/packages"
