# A thread whose review has a slip in its status.
. "$SCENES/started.sh"
mkdir .ai/handoffs
cat > .ai/handoffs/tides.md <<'END'
## Handoff: Wider margin

**From:** Codex
**To:** Claude Code

**Changes Made:**
- `tides.py`

**Ready for Review:**
- Is the margin enough?

## Review: Wider margin

**Reviewer:** Claude Code
**Status:** Aproved
END
