# Sourced by the oracles: finds the newest .NET SDK, and sets `version`, DOTNET_ROOT and `fail`.

fail() { echo "oracle: $*" >&2; exit 3; }
no_sdk="no .NET SDK 10 or later found. Set DOTNET_ROOT or put dotnet on PATH (see README.md)."

if [[ -x ${DOTNET_ROOT:-}/dotnet ]]; then dotnet=$DOTNET_ROOT/dotnet
else dotnet=$(command -v dotnet) || fail "$no_sdk"
fi
# The last line reads "VERSION [ROOT/sdk]".
newest=$("$dotnet" --list-sdks 2>/dev/null | tail -n 1) || fail "$no_sdk"
[[ $newest =~ ^(([0-9]+)\.[^\ ]+)\ \[(.*)/sdk\]$ ]] && ((BASH_REMATCH[2] >= 10)) || fail "$no_sdk"
version=${BASH_REMATCH[1]}
export DOTNET_ROOT=${BASH_REMATCH[3]}
export PATH=$DOTNET_ROOT:$PATH

# Stay offline and leave no build server running.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true MSBUILDDISABLENUGETSDKRESOLVER=1
export DOTNET_CLI_USE_MSBUILD_SERVER=0 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
# Work without ICU, yet let the regex source generator name a culture.
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY=0
