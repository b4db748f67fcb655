# The example project, which follows the whole protocol, committed on main.
cp -R "$CHECKOUT/examples/ferry/." .
rm -rf .build-loop/channel
git init -q
git add -A
git commit -qm "Start"
