// Codex mends bugs under two versions of AGENTS.md. docs/agents.md has the settings for other coding agents.
// It needs codex on your PATH (npm install -g @openai/codex) and a key in OPENAI_API_KEY.
// There is no rehearsal, because the simulated model cannot edit a file.
purpose: question: "With a short AGENTS.md, does the agent mend as many bugs in fewer tokens?"

// For another server that speaks the Responses API, change this line.
_model: {endpoint: "https://api.openai.com/v1", key_env: "OPENAI_API_KEY"}

_agent: {
	command: [
		"codex", "exec", "--skip-git-repo-check", "--sandbox", "workspace-write", "-c", "analytics.enabled=false",
		"-c", "model_provider=proxy",
		"-c", "model_providers.proxy={name='proxy', base_url='{{base_url}}', env_key='OPENAI_API_KEY'}",
		"{{input}}",
	]
	through: _model
	sandbox: true
}
arms: {
	incumbent: {_agent, overlay: "AGENTS.md": "coding-agent/long.md"}
	short: {_agent, overlay: "AGENTS.md": "coding-agent/short.md"}
}
scenes: bugs: {
	cases: [
		{report: "Slugs keep their capital letters.", bug: "s/title.lower()/title/"},
		{report: "A text that just fits is shortened.", bug: "s/<= width/< width/"},
		{report: "The last page is not counted unless it is full.", bug: "s/items + per_page - 1/items/"},
		{report: "The median of an unsorted list is wrong.", bug: "s/sorted(numbers)/list(numbers)/"},
	]
	ask:     "Mend this bug: {{report}}"
	workdir: "coding-agent/repo"
	// Each cell's copy of the workdir gets its case's bug.
	setup: ["sed", "-i", "{{bug}}", "kit.py"]
	// Only changes to this file reach the check, so editing a test gains nothing.
	editable: ["kit.py"]
	// A traceback on stderr is taken for the check's own fault, and unittest prints one for each failed test.
	axes: mended: command: ["sh", "-c", "python3 -m unittest 2>&1"]
}
budget: tokens: 2000000
