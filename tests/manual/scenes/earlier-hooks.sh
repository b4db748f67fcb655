# A project in which version 0.1 installed its hooks for Claude Code.
git init -q
mkdir .claude
hooks='"hooks": [{"type": "command", "command": "rally-lint hook", "timeout": 20}]'
cat > .claude/settings.json <<END
{"hooks": {
  "PreToolUse": [{"matcher": "Write|Edit|MultiEdit|Bash|PowerShell|SendMessage", $hooks}],
  "PostToolUse": [{"matcher": "Write|Edit|MultiEdit|Bash|PowerShell", $hooks}],
  "SessionStart": [{$hooks}], "Stop": [{$hooks}], "SubagentStop": [{$hooks}]
}}
END
git add -A
git commit -qm "Install the hooks"
