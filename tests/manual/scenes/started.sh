# A new project after `rally-lint init`, on a branch that has changed tides.py.
git init -q
printf 'MARGIN = 10\n' > tides.py
rally-lint init
git add -A
git commit -qm "Adopt the protocol"
git switch -qc tides
printf 'MARGIN = 20\n' > tides.py
