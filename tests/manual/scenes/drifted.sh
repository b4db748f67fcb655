# A Cline memory bank and a CLAUDE.md that have drifted from the code.
python "$CHECKOUT/examples/drifted.py" ../timetable
cd ../timetable
