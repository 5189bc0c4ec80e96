# Sourced by the scripts. Sets root and java, and defines build_if_stale.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# Maven writes a module's class path last, so that file dates the build.
is_fresh() {
  local listing=$root/$1/target/classpath entry entries
  [ -f "$listing" ] && [ -d "$root/$1/target/classes" ] && grep -qF "$root/" "$listing" || return 1
  IFS=: read -ra entries <"$listing" || true
  for entry in "${entries[@]}"; do [ -e "$entry" ] || return 1; done
  [ -z "$(find "$root/pom.xml" "$root"/conf/*.xml "${inputs[@]}" -newer "$listing" -print -quit)" ]
}

# Builds a module unless it is fresh, and sets classpath. Everything it says goes to standard error.
build_if_stale() {
  local module=$1 lock=$root/.build-lock inputs=() source builder awaited=
  for source in "$root"/*/src/main; do
    case ${source#"$root"/} in
      benchmarks/* | cli/* | torture/*) [ "$source" = "$root/$module/src/main" ] || continue ;;
    esac
    inputs+=("$source" "${source%/src/main}/pom.xml")
  done

  # Both ends of a pipe may get here at once. The link names the process that is building.
  until is_fresh "$module"; do
    if ln -s $$ "$lock" 2>/dev/null; then
      trap 'rm -f "$root/.build-lock"' EXIT
      echo "Building $module..." >&2
      local status=0
      (cd "$root" && mvn --batch-mode --quiet package -Dmaven.test.skip --projects "$module" --also-make) \
        >&2 </dev/null || status=$?
      rm -f "$lock"
      trap - EXIT
      [ $status -eq 0 ] || { echo "The build failed. It needs JDK 25 and Maven 3.10." >&2; exit 1; }
      break
    fi
    [ -w "$root" ] || { echo "Cannot build $module, because $root is not writable." >&2; exit 1; }
    builder=$(readlink "$lock" || true)
    if [ "$builder" = $$ ] || { [ -n "$builder" ] && ! kill -0 "$builder" 2>/dev/null; }; then
      rm -f "$lock"
    else
      [ "$builder" = "$awaited" ] || echo "Waiting for process $builder, which holds $lock..." >&2
      awaited=$builder
      sleep 0.5
    fi
  done
  classpath=$root/$module/target/classes:$(<"$root/$module/target/classpath")
}
