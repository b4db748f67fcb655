# A spec-kit project, which has no log, with a ticked task whose file was never written.
git init -q
mkdir -p .specify/memory specs/001-tides src
echo '# Constitution' > .specify/memory/constitution.md
echo '# Tide heights' > specs/001-tides/spec.md
echo 'MARGIN = 10' > src/tides.py
printf '# Tasks\n\n- [x] T001 Create the lookup in src/tides.py\n- [x] T002 Create the board in src/board.py\n' > specs/001-tides/tasks.md
git add -A
git commit -qm "Start"
