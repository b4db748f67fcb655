# A clone on a new branch of its own. From another, Codex has pushed a handoff that this one has yet to fetch.
git init -q
printf 'MARGIN = 10\n' > tides.py
git add -A
git commit -qm "Start"
git clone -q --bare . ../remote.git
git clone -q ../remote.git ../second
git switch -qc tides
printf 'MARGIN = 20\n' > tides.py
rally-lint new handoff "Tide lookup" --to "Claude Code" --tool codex
git add -A
git commit -qm "Look tides up"
git push -q ../remote.git tides
cd ../second
git switch -qc reviewing
