# Two files were approved, and then one of them was edited.
. "$SCENES/started.sh"
echo 'FIRST_SAILING = "06:40"' > timetable.py
RALLY_TOOL=codex rally-lint new handoff "Wider margin" --to claude_code
RALLY_TOOL=claude_code rally-lint new review --status Approved --write
git add -A
git commit -qm "Widen the margin"
echo 'MARGIN = 0' > tides.py
