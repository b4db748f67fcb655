# A branch that has changed tides.py, with the example client at hand.
git init -q
printf 'MARGIN = 10\n' > tides.py
cp "$CHECKOUT/examples/call_tool.py" .
git add -A
git commit -qm "Start"
git switch -qc tides
printf 'MARGIN = 20\n' > tides.py
