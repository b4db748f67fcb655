# A team with a layout of its own, whose notes name a file that has been renamed.
git init -q
mkdir -p notes/tickets src
cat > rally-lint.toml <<'END'
guard-logs = ["notebook"]

[custom-conventions.notebook]
files = [
  { path = "/notes/NOW.md", role = "current" },
  { path = "/notes/journal.md", role = "log" },
  { path = "/notes/tickets/", role = "record" },
]
END
echo 'MARGIN = 10' > src/tides.py
printf '# Now\n\nThe margin is set in `src/tides.py`.\n' > notes/NOW.md
printf '# Journal\n\n## %s: Heights are in centimetres\n\nThe gauges report whole centimetres.\n' "$(date +%F)" > notes/journal.md
printf '# Tide lookup\n\n**Owner:** Codex\n**Harbour:** North Quay\n' > notes/tickets/1.md
printf '# Departure board\n\n**Owner:** Cursor\n**Harbour:** Island Pier\n' > notes/tickets/2.md
git add -A
git commit -qm "Start"
git mv src/tides.py src/heights.py
git commit -qm "Rename the module"
