# Instructions with a made-up token. It is put together here, so that no scanner finds it in this file.
git init -q
printf '# Releasing\n\nPush with %s_%s.\n' ghp Zk3Qw8Lm2Xv9Tb4Rn7Yc1Hd6Js5Pf0Ga8Ue2 > AGENTS.md
git add -A
git commit -qm "Start"
