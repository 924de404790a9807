// The one schema for specs, scenes and gates, whether they are written in CUE,
// Jsonnet, JSON or YAML. Every definition is closed: an unknown field is a
// mistake. Defaults are settled in Go.
//
// @want words a field's type for error messages.
// @kind marks a kind of arm, and @check a check. Each lists the fields that go with it.
package schema

// One experiment: the versions of your agent to compare (arms), and the jobs to give them (scenes).
#Spec: {
	// The version of the spec format. The default is 1, the only version so far.
	format?: 1 @want("1, the only format that this masterwork reads")
	// Names the run's folder, with a dash for any character that a path cannot have.
	// The default is the spec file's name.
	name?: =~"\\S" @want("a short name")
	// What you want to learn, and what you will do about each verdict. Without it, a run stops as HELD_WITHOUT_PURPOSE.
	purpose?: #Purpose @want("{question, if_accepted, if_rejected}")
	// The versions of your agent, by name. Name the one in use incumbent; every other is a candidate to replace it.
	arms!: {[string]: #Arm @want("an arm, such as {model: {...}, system: \"prompt.md\"}")} @want("{incumbent: {...}, NAME: {...}}")
	// The jobs that every arm is given, by name: each is written in place, or is a scene file's path or
	// "standard/NAME". "standard" alone selects all the built-in scenes.
	scenes!: "standard" | {[string]: #Path | #Scene @want("a scene such as {ask: \"...\", axes: {...}}, the path of one, or \"standard/NAME\"")} @want("{NAME: {ask, cases, axes}}, or \"standard\"")
	// The seeds on which each case runs: a count (2 means seeds 1 and 2), a list, or {from, count}. The default is 1.
	seeds?: #SeedCount | [...#Seed] | #SeedRange @want("a count up to 10000000 such as 2, a list such as [7, 9], or {from: 3, count: 2}")
	// Runs only this half of the units (usually cases), which are divided by hash.
	// masterwork ablate sets it; by default both halves run.
	half?: 1 | 2 @want("1 or 2")
	// The path of a gate, the file of rules that decide whether a candidate is accepted.
	// Without one, a run only measures, and ends COMPLETE.
	gate?: #Path @want("the path of a gate file")
	// One or more columns of the cases.
	// The results are also shown for each of their values, which does not affect the verdict.
	by?: =~"\\S" | [...=~"\\S"] @want("the name of a column, or a list such as [\"topic\", \"language\"]")
	// The model that grades replies for rubric and prefer checks, or "human".
	// The default is the first candidate's own model, which marks the scores self_judged.
	judge?: "human" | #Model @want("a model, such as {endpoint, name}, or \"human\"")
	// The most that the run may spend in dollars or tokens, over all its resumes. By default there is no limit.
	budget?: #Budget @want("{usd: 5}, {tokens: 1000000} or both")
	// Health checks, by name: programs that must exit 0 before the cases run and again afterwards.
	// They run in the spec's folder.
	setpoints?: {[string]: #Argv @want("a list of words, such as [\"sh\", \"healthy.sh\"]")} @want("{NAME: [\"program\", \"argument\"]}")
	// Settings for masterwork improve, which has a model propose changes to the incumbent and tests them.
	improve?: #Improve @want("{proposer, surface, develop, rounds}")
	// How many cells (one arm on one case with one seed) run at once. The default is 8.
	concurrency?: int & >=1 & <=4096 @want("a whole number from 1 to 4096")
	// The time limit for one cell (one arm on one case with one seed), and separately for each check of your own, call
	// to a judge or turn of a ceremony. The default is "10m".
	timeout?: string @want("a duration such as \"90s\" or \"10m\"")
	// A run with no gate reuses replies that earlier runs stored, up to this age; false makes a new run each time.
	// The default is "7d".
	reuse?: #Age @want("an age such as \"7d\" or \"12h\", or false")
	// What happens when an arm fails on a case, as by a crash or a timeout.
	// "hold" (the default) leaves the run without a verdict, "worst" gives the worst score, and "redraw" tries again.
	on_failure?: "hold" | "worst" | "redraw" @want("\"hold\", \"worst\" or \"redraw\"")

	// Exceptions. Each one adds a visible caveat to every number of the run.

	// Lets a run give a verdict with up to this many cells (one arm on one case with one seed) unscored.
	// Each counts against the verdict, and the default is 0.
	allow_missing?: int & >=0 & <=10000000 @want("a number of cells")
	// Lets a run use other scenes, seeds or judge than were frozen with the gate, or go on after the served model
	// changed. The default is false.
	allow_nonstandard?: bool @want("true or false")
	// Lets a run give a verdict on scores that a model under test judged itself. The default is false.
	allow_self_judged?: bool @want("true or false")
	// Lets a run go on when the spec is not found at an arm's git ref, so that only the arm's files come from that
	// revision. The default is false.
	allow_partial_ref?: bool @want("true or false")
	// Your reason for letting a run with a gate use cases whose results are already known.
	// Without it, such a run gives no verdict.
	allow_seen?: =~"\\S" @want("the reason, in words")
}

// The most that a run may spend, in dollars, tokens or both.
#Budget: {
	// The most dollars that the run may spend, over all its resumes. Each model then needs a price.
	usd?: number & >0 @want("dollars, above 0")
	// The most tokens that the run may use, over all its resumes.
	tokens?: number & >0 @want("a number of tokens, above 0")
}

// Settings for masterwork improve, which needs proposer, surface and develop.
// masterwork distill needs only the proposer.
#Improve: {
	// The model that proposes changes for masterwork improve and masterwork distill.
	proposer!: #Model @want("a model, such as {endpoint, name}")
	// What the search may change in the incumbent: "system", "skills.NAME.description", "skills.NAME.body",
	// "overlay.FILE", "piece.question_seed", "piece.sampling_seed", or a harness setting such as "harness.loop_breaker"
	// or "harness.compress.budget".
	surface?: string | [...string] @want("\"system\", or a list such as [\"system\", \"harness.compress.budget\"]")
	// The scenes on which the search tries its changes.
	// They must share no case with the spec's own scenes, which are kept from the proposer for the final test.
	develop?: "standard" | {[string]: #Path | #Scene @want("a scene such as {ask: \"...\", axes: {...}}, the path of one, or \"standard/NAME\"")} @want("{NAME: {ask, cases, axes}}, on other cases than the spec's own")
	// The seeds for the develop scenes: a count, a list, or {from, count}. The default is the spec's seeds.
	seeds?: #SeedCount | [...#Seed] | #SeedRange @want("a count such as 2, a list such as [7, 9], or {from: 3, count: 2}")
	// How many changes to ask the proposer for, one in each round. The default is 5.
	rounds?: int & >=1 & <=1000 @want("a whole number from 1 to 1000")
}

// Why you are running the experiment, and what you will do about its verdict.
#Purpose: {
	// What you want to learn from the run.
	question?: string @want("text")
	// What you will do if a candidate is accepted. Needed only with a gate.
	if_accepted?: string @want("text")
	// What you will do if a candidate is rejected. Needed only with a gate.
	if_rejected?: string @want("text")
	// "work" (the default) is an ordinary run. "diagnostic" ignores the gate and decides nothing.
	kind?: "work" | "diagnostic" @want("\"work\" or \"diagnostic\"")
}

// One version of your agent. It has one of model, command, http, recorded and produce.
#Arm: {
	// A git revision from which to take this arm's whole definition and its files.
	// By default they come from the work tree.
	ref?: =~"^[^-\\s]\\S*$" @want("a git revision, such as \"origin/main\" or a tag")
	// Your label for the parts of the arm that masterwork cannot see, such as imported code; change it when they
	// change. Without it, a standing gate runs a command, a launched server or a benchmark again in each run.
	version?: #Version @want("a text in quotes, such as \"3\"")

	// The path of a text file that is sent unchanged as the system prompt.
	system?: #Path @want("the path of a text file")
	// A system prompt that a model writes for itself after reading a folder of tales. Use it in place of system.
	piece?: #Piece @want("{file, corpus, ...}")

	// The model that this arm calls: a running server, a server to launch, or the simulated model.
	model?: #Model @want("{endpoint, name}, {launch: [...]} or {simulated: {care: 0.8}}") @kind(user, examples, harness, files, env, mcp, skills)
	// Text to put around the scene's question when it is sent to the model. Write {{input}} where the question goes.
	user?: string @want("text that holds {{input}}")
	// A file of example turns that the model gets before the question.
	// Its rows have role and content, or user and assistant.
	examples?: #Path @want("the path of a JSON, JSONL or CSV file")
	// Built-in parts that run between the model and its work, such as a loop breaker or a memory.
	// Each is off by default, and a command needs through to use them.
	harness?: #Harness @want("{loop_breaker, idle_nudge, call_check, lint, done_check, briefing, memory, compress}")
	// The arm's skills, as folders that each have a SKILL.md.
	// A model can load them with a tool, and a command finds them in skills_dir.
	skills?: [...#Path] @want("a list of folders, such as [\"skills/pdf\"]")

	// Your agent's program and its arguments, run with no shell for each case and seed, in the spec's folder or the
	// scene's workdir. They may contain {{input}}, {{mcp_url}} and {{session}}, and with through also {{base_url}}.
	command?: #Argv @want("a list of words, such as [\"python3\", \"agent.py\"]") @kind(files, env, output, through, harness, overlay, price, sandbox, mcp, skills, skills_dir)
	// Files and folders that affect the arm's program or launched server, besides the files that its command line
	// names. Editing one makes a new arm.
	files?: [...#Path] @want("a list of paths")
	// Environment variables for the arm's program or launched server, added to those that it inherits.
	// A value that looks like an API key is refused.
	env?: #Env @want("{NAME: \"value\"}")
	// What the command prints: "text" (the default) for only the reply, or "json" for {text, scores, events, usage}.
	output?: "text" | "json" @want("\"text\" or \"json\"")
	// The model that the command's own calls go to, through a proxy that records their tokens, cost and tool calls.
	through?: #Through @want("{endpoint, name, key_env}, {launch: [...]} or {simulated: {care: 0.8}}")
	// Files to copy into the command's workdir or sandbox.
	// Each key is the name that the command sees, and each value is the file to copy.
	overlay?: {[string]: #Path @want("the path of a file")} @want("{\"AGENTS.md\": \"short.md\"}")
	// The folder in which the command looks for its skills. The default is ".agents/skills".
	skills_dir?: =~"\\S" @want("a folder as the command sees it, such as \".claude/skills\"")
	// Dollars for a million tokens, used to work out the cost of the tokens that a command or a service reports.
	price?: #Price @want("{input, output}, in dollars for a million tokens")
	// true keeps the command from the expected answers, your keys and the network, and an object allows it more.
	// It needs bubblewrap, and is off by default.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")

	// Your agent as a web service. masterwork posts each case to it as JSON, and reads the reply from the response.
	http?: #HTTP @want("{url, body, reply}") @kind(price, mcp)

	// MCP servers, by name, whose tools this arm gets in every scene, besides the scene's own.
	mcp?: #MCP @want("{NAME: {command: [...]}}, or {NAME: {url: \"...\"}}")

	// The path of existing results to use as this arm, from another tool or from an earlier masterwork run.
	recorded?: #Path @want("the path of a file of results, or of a folder that holds one run") @kind(select)
	// A command that runs another tool to make this arm's results, once the gate is checked.
	// It must write them to {{out}}, and {{system_file}} is a file with the arm's system prompt.
	produce?: #Argv @want("a list of words, one of which holds {{out}}") @kind(files, env, select)
	// Which arm, score and columns to read from recorded or produced results.
	select?: #Select @want("{arm, scorer, columns}")
}

// An agent that is a web service.
#HTTP: {
	// The full address to which each case is posted.
	url!: string @want("an address such as \"http://127.0.0.1:8000/chat\"")
	// HTTP headers to send with each request. Put secret ones in headers_env.
	headers?: #Headers @want("{\"X-Team\": \"search\"}")
	// Secret HTTP headers, each with the name of the environment variable that has its whole value.
	// The values are protected like API keys.
	headers_env?: #HeadersEnv @want("{Authorization: \"VARIABLE\"}")
	// The JSON object to post. Its strings must include {{input}}, and may contain {{system}}, {{history}}, {{images}},
	// {{seed}}, {{session}} and {{mcp_url}}.
	body!: {...} @want("the request's JSON, such as {message: \"{{input}}\"}")
	// The dotted path of the agent's answer in the JSON response, such as "choices.0.message.content".
	reply!: =~"\\S" @want("a dotted path in the response, such as \"choices.0.message.content\"")
	// The dotted path of the token counts and cost in the JSON response, if the service reports them.
	usage?: =~"\\S" @want("a dotted path in the response, such as \"usage\"")
	// The dotted path of the agent's steps, such as its tool calls, in the JSON response, if the service reports them.
	events?: =~"\\S" @want("a dotted path in the response, such as \"steps\"")
	// The most requests to send in a minute, over all arms that have this url. By default there is no fixed limit.
	requests_per_minute?: number & >0 @want("a number above 0")
}

// What a sandboxed program may use besides its own code, its files and its workdir.
#Sandbox: {
	// More files and folders that the sandboxed program may read. They are not hashed, so they may be large.
	read?: [...#Path] @want("a list of paths")
	// The names of more environment variables to pass to the sandboxed program.
	pass_env?: [...string] @want("a list of variables' names")
	// Lets the sandboxed program use this machine's network, including servers on loopback. The default is false.
	network?: bool @want("true or false")
}

// Model Context Protocol servers, by name.
#MCP: {[string]: #MCPServer @want("a server, such as {command: [\"python3\", \"server.py\"]}")}

// An MCP server that gives the agent tools. It has a command or a url.
#MCPServer: {
	// The program and arguments that start an MCP server on stdin and stdout.
	// Unless shared is true, it starts again for each cell (one arm on one case with one seed), in that cell's workdir.
	command?: #Argv @want("a list of words, such as [\"python3\", \"server.py\"]")
	// Files and folders that affect the MCP server, besides the files that its command names.
	files?: [...#Path] @want("a list of paths")
	// Environment variables to set for the MCP server's command. A value that looks like an API key is refused.
	env?: #Env @want("{NAME: \"value\"}")
	// true keeps the MCP server from the expected answers, your keys and the network, and an object allows it more.
	// It is off by default, but a scene's server gets a sandbox when any arm or server has one.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// Starts the MCP server once for the whole run, in the folder of the file that names it, so all cases share its
	// state. The default is false.
	shared?: bool @want("true or false")

	// The address of an MCP server that is already running and uses streamable HTTP.
	url?: string @want("an address such as \"http://127.0.0.1:3001/mcp\"")
	// HTTP headers to send with each request to the MCP server's url. Put secret ones in headers_env.
	headers?: #Headers @want("{\"X-Team\": \"search\"}")
	// Secret HTTP headers for the MCP server's url, each with the name of the environment variable that has its whole
	// value. The values are protected like API keys.
	headers_env?: #HeadersEnv @want("{Authorization: \"VARIABLE\"}")

	// The names of the server's tools to offer the arm. The default is all of them.
	tools?: [...string] @want("a list of tools' names")
	// How many calls an arm may make to this server on one case and seed. The default is 50.
	budget?: int & >=1 & <=10000 @want("a number of calls, from 1 to 10000")
}

// A user who talks with the agent over several turns. It has a model and a brief, or a script.
#Conversation: {
	// The model that plays the user, following the brief.
	model?: #Model @want("{endpoint, name}, {launch: [...]} or {simulated: {care: 0.8}}")
	// Tells the user's model who the user is and what they want. It may contain {{column}}, and the arm never sees it.
	brief?: =~"\\S" @want("text, such as \"{{persona}}\"")
	// The most turns that the user takes, including the opening one. The default is 8.
	turns?: int & >=1 & <=1000 @want("a whole number from 1 to 1000")
	// The column of the cases that has the user's turns, as a list of texts. Use it in place of model and brief.
	script?: =~"\\S" @want("the name of a column")
}

#Version: =~"\\S"

// Environment variables, as names and values.
#Env: {[string]: string @want("the value in quotes")}

// HTTP headers, as names and values.
#Headers: {[string]: string @want("the value in quotes")}

// Secret HTTP headers, each with the name of the environment variable that has its value.
#HeadersEnv: {[string]: string @want("the name of an environment variable, in quotes")}

// Built-in parts that run between a model and its work. A part is off unless you name it.
#Harness: {
	// Warns the model when it repeats a tool call with the same result, then refuses the call.
	// It is off by default, and true turns it on.
	loop_breaker?: bool | #LoopBreaker @want("true, or {after, refusals, exempt}")
	// Asks the model to act after several turns with no tool call.
	// It is off by default; give true, or the number of turns to wait.
	idle_nudge?: bool | #Count | #IdleNudge @want("true, a number of turns, or {after, text}")
	// Checks each tool call against the tool's schema, and repairs simple mistakes.
	// It is off by default, and true turns it on.
	call_check?: bool | #CallCheck @want("true, or {repair, tries}")
	// Has your program check the command in a tool call before that command runs. It is off by default.
	lint?: false | #Lint @want("{tool, field, check, files, sandbox, tries}")
	// Has your program check the work when the model finishes, and sends the model back if the check fails.
	// It is off by default.
	done_check?: false | #DoneCheck @want("{check, files, sandbox, tries}")
	// Reminds the model of its objective and its latest results before each turn.
	// It is off by default, and true turns it on.
	briefing?: bool | #Briefing @want("true, or {objective, done, learned}")
	// Gives the model the tools remember and recall, to save and look up notes.
	// It is off by default, and true turns it on.
	memory?: bool | #Memory @want("true, or {snapshot, half_life, retire_after, results, reflect, embeddings}")
	// Shortens each request to a budget of tokens. It is off by default; give a budget or the name of a preset.
	compress?: false | #Preset | #Compress @want("{budget: TOKENS}, or \"coder\", \"researcher\", \"reviewer\" or \"orchestrator\"")
}

// Settings for stopping a model from repeating a tool call.
#LoopBreaker: {
	// Which repeat of a tool call causes the warning. The default is 1, the first repeat.
	after?: #Count @want("a whole number from 1 to 100")
	// How many calls in a row are refused before the model is asked for a closing report. The default is 2.
	refusals?: #Count @want("a whole number from 1 to 100")
	// The names of tools that may be called repeatedly with no warning, such as one that polls. The default is none.
	exempt?: [...string] @want("a list of tools' names")
}

// Settings for asking a model to act when it only talks.
#IdleNudge: {
	// How many turns in a row with no tool call cause the nudge. The default is 2.
	after?: #Count @want("a whole number from 1 to 100")
	// What the nudge says to the model. The default is a request to call a tool.
	text?: =~"\\S" @want("what to say to the model")
}

// Settings for checking tool calls against their schemas.
#CallCheck: {
	// Fixes simple mistakes in a tool call, such as a trailing comma; false only tells the model of them.
	// The default is true.
	repair?: bool @want("true or false")
	// How many times in one turn the model is told to fix an invalid call, before the call goes through as it is.
	// The default is 2.
	tries?: #Tries @want("a whole number from 0 to 100")
}

// Settings for checking the command in a tool call before it runs.
#Lint: {
	// The name of the tool whose calls the linter checks.
	tool!: =~"\\S" @want("the name of a tool")
	// The name of the tool's argument that has the command to check.
	field!: =~"\\S" @want("the name of one of its arguments")
	// The linter's program and arguments, which get the command on stdin.
	// Exit 0 lets the call through; otherwise the model is sent the output.
	check!: #Argv @want("a list of words, such as [\"sh\", \"-n\"]")
	// Files and folders that affect the linter, besides the files that check names.
	files?: [...#Path] @want("a list of paths")
	// Keeps the linter from reading the cases and the scenes' checks. The default is the arm's sandbox, if it has one.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// How many calls the linter may send back in one turn, before one goes through as it is. The default is 2.
	tries?: #Tries @want("a whole number from 0 to 100")
}

// Settings for checking the work when a model says that it has finished.
#DoneCheck: {
	// The program and arguments to run when the model ends with a turn of text. Exit 0 means that the work is done.
	check!: #Argv @want("a list of words, such as [\"make\", \"test\"]")
	// Files and folders that affect the checking program, besides the files that check names.
	files?: [...#Path] @want("a list of paths")
	// Keeps the checking program from reading the cases and the scenes' checks.
	// The default is the arm's sandbox, if it has one.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// How many times a failed check sends the model back to work; with 0, failures are only counted, as false_done.
	// The default is 2.
	tries?: #Tries @want("a whole number from 0 to 100")
}

// Settings for the reminder that a model gets before each turn.
#Briefing: {
	// What the briefing tells the model to do. The default is the conversation's first user turn.
	objective?: =~"\\S" @want("the objective, in words")
	// How the model can tell that the work is over.
	// By default, it is over when a result shows that all is done, or the model can say what blocks it.
	done?: =~"\\S" @want("how to tell that the work is done")
	// How many of the latest tool results the briefing lists. The default is 6.
	learned?: #Count @want("a whole number from 1 to 100")
}

// Settings for a model's remember and recall tools.
#Memory: {
	// A file of entries that the memory starts from, for each case and seed. By default the memory starts empty.
	snapshot?: #Path @want("the path of a JSONL file")
	// How fast older entries lose rank in a recall, as a half-life in days for each category.
	// The default is {fact: 90, episode: 14, procedure: 60}.
	half_life?: #HalfLife @want("{fact, episode, procedure}, in days")
	// How many days a saved procedure may go unused before recall stops returning it. The default is 90.
	retire_after?: #Days @want("a number of days, above 0")
	// The most entries that one recall returns, including linked ones. The default is 5.
	results?: #Count @want("a whole number from 1 to 100")
	// An embedding model, so that recall also matches by meaning. By default only words match.
	embeddings?: #Embeddings @want("{endpoint, name}")
	// Recalls notes before each task and saves an episode after it, even if the model never calls the tools.
	// The default is false.
	reflect?: bool @want("true or false")
}

// For each category of memory entry, the days after which its bonus for being recent halves.
#HalfLife: {
	// The days after which a fact's ranking bonus for being recent halves. The default is 90.
	fact?: #Days @want("a number of days, above 0")
	// The days after which an episode's ranking bonus for being recent halves. The default is 14.
	episode?: #Days @want("a number of days, above 0")
	// The days after which a procedure's ranking bonus for being recent halves. The default is 60.
	procedure?: #Days @want("a number of days, above 0")
}

// Settings for shortening each request. It needs a budget or a preset.
#Compress: {
	// Sets a budget, and which text to drop first, for one kind of agent. By default there is no preset.
	preset?: #Preset @want("\"coder\", \"researcher\", \"reviewer\" or \"orchestrator\"")
	// The number of tokens to aim for over all messages; paths, ids and numbers are kept even beyond it.
	// The default is the preset's budget.
	budget?: #Tokens @want("a number of tokens, 1 or more")
	// The number of tokens above which whole old messages are cut, even those with paths, ids or numbers.
	// By default there is no limit.
	limit?: #Tokens @want("a number of tokens, 1 or more")
	// An embedding model, so that dropped passages are also found again by meaning. By default only words match.
	embeddings?: #Embeddings @want("{endpoint, name}")
}

// An embedding model on a server with an OpenAI-compatible /embeddings route.
#Embeddings: {
	// The embedding server's base address.
	// It is required without launch, and with launch the default is "http://127.0.0.1:{{port}}/v1".
	endpoint?: string @want("an address such as \"http://127.0.0.1:8081/v1\"")
	// The server's name for the embedding model. It is required without launch.
	name?: string @want("the model's name, in quotes")
	// The name of the environment variable that has the embedding server's API key. By default no key is read.
	key_env?: =~"^[A-Za-z_][A-Za-z0-9_]*$" @want("the name of an environment variable, never the key itself")
	// The HTTP header in which to send the API key, such as Azure's "api-key". The default is Authorization.
	key_header?: string @want("the name of a header, such as \"api-key\"")
	// HTTP headers to send with each embedding request. Put secret ones in headers_env.
	headers?: #Headers @want("{\"X-Team\": \"search\"}")
	// Secret HTTP headers, each with the name of the environment variable that has its whole value.
	// The values are protected like API keys.
	headers_env?: #HeadersEnv @want("{\"X-Gateway-Token\": \"VARIABLE\"}")
	// Fields to add unchanged to each embedding request, such as {dimensions: 256}.
	params?: {...} @want("request fields, such as {dimensions: 256}")
	// The program and arguments that start an embedding server, which masterwork stops after the run.
	// The server must listen on {{port}}, a free loopback port.
	launch?: #Argv @want("a list of words, one of which holds {{port}}")
	// Files and folders that affect the launched embedding server, besides the files that launch names.
	files?: [...#Path] @want("a list of paths")
	// Environment variables to add for the launched embedding server. A value may contain {{port}}.
	env?: #Env @want("{NAME: \"value\"}")
}

// Which part of recorded or produced results to read.
#Select: {
	// The name of the arm to read, when the results have several.
	arm?: string @want("one of the arms in the results")
	// The name of the one score to read from the results.
	// If the spec has only one reported axis, this score gives its values.
	scorer?: string @want("one of the scores in the results")
	// The names that a table of results uses for case_id, seed or an axis, such as {case_id: "task"}.
	columns?: {[string]: string @want("the name of a column")} @want("{case_id: \"NAME\"}")
}

// A model to call: a running server, a server to launch, or the simulated model.
#Model: {
	#Server
	// Dollars for a million tokens, used to work out the cost.
	// Without it, the cost is what the server reports, if anything.
	price?: #Price @want("{input, output}, in dollars for a million tokens")
}

// The model that a command calls through masterwork's proxy. The command may choose its name and api.
#Through: {
	#Server
	// Dollars for a million tokens, as {input, output}.
	// If the command chooses its models, give a price under each model's name.
	price?: {...} @want("{input, output}, or {\"MODEL\": {input, output}}, in dollars for a million tokens")
}

// All the fields of a model except its price.
#Server: {
	// The server's API: "openai" for chat completions (the default), "responses" for OpenAI's Responses, or "anthropic"
	// for Anthropic's Messages. In through, the default is the API that the command uses.
	api?: "openai" | "responses" | "anthropic" @want("\"openai\", \"responses\" or \"anthropic\"")
	// The server's base address. The default is "http://127.0.0.1:{{port}}/v1" with launch, or else
	// "https://api.anthropic.com/v1" if api is "anthropic".
	endpoint?: string @want("an address such as \"http://127.0.0.1:8080/v1\"")
	// The server's name for the model. In through, leave it out to let the command choose its models.
	name?: string @want("the model's name, in quotes")
	// The name of the environment variable that has the API key. No variable is read unless the spec names it.
	key_env?: =~"^[A-Za-z_][A-Za-z0-9_]*$" @want("the name of an environment variable, never the key itself")
	// The HTTP header in which to send the API key, such as Azure's "api-key". The default is the API's usual header.
	key_header?: string @want("the name of a header, such as \"api-key\"")
	// HTTP headers to send with each request to the model. Put secret ones in headers_env.
	headers?: #Headers @want("{\"X-Team\": \"search\"}")
	// Secret HTTP headers, each with the name of the environment variable that has its whole value.
	// The values are protected like API keys.
	headers_env?: #HeadersEnv @want("{\"X-Gateway-Token\": \"VARIABLE\"}")
	// Fields to add unchanged to each request, such as {temperature: 0}.
	params?: {...} @want("request fields, such as {temperature: 0}")
	// Streams each reply, and measures the wait for it to start as first_token_seconds. The default is false.
	stream?: bool @want("true or false")
	// The finish reasons with which this server marks a complete reply, if it uses any that masterwork does not know.
	finish_reasons?: [...=~"\\S"] @want("a list such as [\"done\"]")
	// The most requests to send in a minute, over all arms that use this model. By default there is no fixed limit.
	requests_per_minute?: number & >0 @want("a number above 0")
	// The program and arguments that start a model server, which masterwork stops after the run.
	// The server must listen on {{port}}, a free loopback port.
	launch?: #Argv @want("a list of words, one of which holds {{port}}")
	// Files and folders that affect the launched server, besides the files that launch names.
	files?: [...#Path] @want("a list of paths")
	// Environment variables to add for the launched server. A value may contain {{port}}.
	env?: #Env @want("{NAME: \"value\"}")
	// Your label for what masterwork cannot see of the model, such as a launched server's code.
	// Change it when that changes, so that old replies are not reused.
	version?: #Version @want("a text in quotes, such as \"3\"")
	// Uses a built-in fake model, so that you can try a spec and a gate with no server.
	simulated?: {
		// The probability, from 0 to 1, that the simulated model does well on a case. The seed decides which cases.
		care!: number & >=0 & <=1 @want("a probability from 0 to 1")
	} @want("{care: 0.8}")
}

// What a model costs, in dollars for a million tokens.
#Price: {
	// Dollars for a million input tokens.
	input!: number & >=0 @want("dollars for a million tokens")
	// Dollars for a million output tokens.
	output!: number & >=0 @want("dollars for a million tokens")
	// Dollars for a million input tokens that the server reads from its cache. The default is the input price.
	cached?: number & >=0 @want("dollars for a million tokens")
	// Dollars for a million input tokens written to the server's cache, and 1.6 times this for a write kept for an
	// hour. The default is 1.25 times input, and setting it adds the axis cache_share.
	cache_write?: number & >=0 @want("dollars for a million tokens")
}

// A system prompt that a model writes for itself, in a conversation about tales that is called the ceremony.
#Piece: {
	// The path of the piece, a system prompt that a model wrote.
	// If the file does not exist and corpus is given, the run first has the model write it.
	file!: #Path @want("the path of the piece")
	// A folder of tales that the model reads and answers questions on before it writes the piece.
	// Without it, the piece's file must already exist.
	corpus?: #Path @want("the path of a folder of tales")
	// The model that writes the piece. The default is the arm's model.
	model?: #Model @want("a model")
	// The seed that orders the questions which the model answers before it writes the piece. The default is 1.
	question_seed?: #Seed @want("a whole number from 0 to 2000000000")
	// The model's sampling seed while it writes the piece. The default is 1.
	sampling_seed?: #Seed @want("a whole number from 0 to 2000000000")
	// The path of the copy of the piece that your agent really uses.
	// It must equal the piece, with or without its header.
	deployed?: #Path @want("the path of a file")
}

// One kind of job for the agent: what to ask, which cases to ask about, and how to score the replies.
#Scene: {
	// The question to ask, in which {{column}} becomes the case's value as plain text.
	// A scene needs ask, world or conversation, unless all the arms are recorded.
	ask?: =~"\\S" @want("the question, such as \"What is {{a}} + {{b}}?\"")
	// A simulated environment that gives the arm a task and tools, and scores what it did.
	// Give the path of a .jsonnet file, or "standard/NAME" for a built-in one.
	world?: #Path @want("the path of a .jsonnet file, or \"standard/NAME\"")
	// A user, played by a model or read from a script, who answers the arm's replies over several turns.
	conversation?: #Conversation @want("{model, brief, turns}, or {script: \"COLUMN\"}")
	// MCP servers, by name, whose tools every arm gets in this scene.
	mcp?: #MCP @want("{NAME: {command: [...]}}, or {NAME: {url: \"...\"}}")
	// A folder for the agent to work in.
	// Each arm gets a fresh copy for each case and seed, and commands run in that copy.
	workdir?: #Path @want("the path of a folder")
	// The program and arguments that prepare each copy of the workdir before the arm starts.
	// They may contain {{column}}.
	setup?: #Argv @want("a list of words, such as [\"sh\", \"prepare.sh\"]")
	// The files and folders, relative to the workdir, whose changes count; the checks run in a second fresh copy with
	// only those changes. By default all changes count.
	editable?: [...#Path] @want("a list of paths inside the workdir, such as [\"src\"]")
	// The column of the cases that has the turns before the question, as a list of {role, content}.
	history?: string @want("the name of a column")
	// The column of the cases that has an image's path, or a list of paths, relative to the file that contains the row.
	images?: =~"\\S" @want("the name of a column")
	// The column of the cases that has the options of a multiple-choice question.
	// {{choices}} in ask shows them as lettered lines.
	choices?: =~"\\S" @want("the name of a column")
	// The rows of data to run the scene on: a file's path, a list of rows, or {file, ...} for part of a file.
	// Without cases, the scene runs once for each seed.
	cases?: #Path | [...{...}] | #CasesFile @want("the path of a cases file, a list of rows, or {file, path, sheet, where, skip, limit}")
	// The qualities to measure, by name, each with the check that scores it, such as correct: {equals: "{{answer}}"}.
	axes?: {[string]: #Axis @want("a check, such as {equals: \"{{answer}}\"}")} @want("{NAME: {equals: \"{{answer}}\"}}")
}

// A file of cases, and which of its rows to use.
#CasesFile: {
	// The path of a CSV, TSV, JSON, JSONL, YAML, Parquet or xlsx file with one case in each row.
	file!: #Path @want("the path of a CSV, TSV, JSON, JSONL, YAML, Parquet or xlsx file")
	// The keys that lead to the list of rows inside a JSON or YAML object, joined by dots, such as "data.test".
	path?: string @want("keys joined by dots, such as \"data.test\"")
	// The sheet to read from an xlsx file. The default is the only visible sheet that has rows.
	sheet?: =~"\\S" @want("the sheet's name, in quotes")
	// Keeps only the rows that have these values in these columns; a list matches any of its values.
	// It applies before skip and limit.
	where?: #Where @want("{COLUMN: \"value\"}")
	// How many rows to leave out from the start, counting only those that where keeps. The default is 0.
	skip?: int & >=0 & <=1000000000 @want("a number of rows")
	// The most rows to use, after where and skip. The default is all of them.
	limit?: int & >=1 & <=1000000000 @want("a number of rows, 1 or more")
}

// Columns of the cases, each with the value, or list of values, that a case must match.
#Where: {[string]: #Expected | [...#Expected] @want("a value, or a list of values")}

// One measured quality, with exactly one check that scores it.
// A world's own axes and the built-in ones, such as tokens and cache_share, have no check.
#Axis: {
	// The lowest and highest possible scores; the default is [0, 1], or for a rubric the range of its labels.
	// On an unbounded built-in axis, such as tokens or first_token_seconds, it declares a cap.
	range?: [...number] @want("[least, most], such as [0, 10]")
	// Whether a higher or a lower score is better.
	// The default is "higher", but built-in axes such as tokens and cost use "lower".
	better?: "higher" | "lower" @want("\"higher\" or \"lower\"")

	// Makes a case's value the chance that all of K tries pass (pass^k), or that any does (pass@k).
	// By default a case's value is the mean over its seeds.
	pass?: #Pass @want("{all: 3} for pass^3, or {any: 3} for pass@3")

	// Text checks score 1 or 0, and may contain {{column}}.

	// Scores 1 if the reply equals this value, such as "{{answer}}", ignoring space around both.
	// An object or a list is compared as JSON.
	equals?: #Expected | [...] | {...} @want("text, or a JSON value") @check(over, extract, ignore_case)
	// Scores 1 if the reply equals any item of this list. Write "{{column}}" to take the list from the case.
	one_of?: #Expected | [...#Expected] @want("text, or a list of texts") @check(over, extract, ignore_case)
	// Scores 1 if the reply contains this text, or any text of a list. Write "{{column}}" to take either from the case.
	contains?: #Expected | [...#Expected] @want("text, or a list of texts") @check(over, extract, ignore_case)
	// Scores 1 if the reply does not contain this text, or contains no text of a list.
	// Write "{{column}}" to take either from the case.
	lacks?: #Expected | [...#Expected] @want("text, or a list of texts") @check(over, extract, ignore_case)
	// Scores 1 if this RE2 regular expression matches somewhere in the reply.
	matches?: string @want("a regular expression") @check(over, extract, ignore_case)
	// Scores 1 if the reply gives this number, such as "{{answer}}".
	// It reads the reply's last \boxed{}, or else its last marked answer, or else its last number.
	"number"?: #Expected @want("a number, or text that holds one") @check(over, extract, ignore_case, tolerance)
	// How far the reply may be from the expected number: an amount, or a percentage such as "1%".
	// By default the two must be equal.
	tolerance?: #Tolerance @want("an amount such as 0.01, or a percentage such as \"1%\"")
	// Scores 1 if the reply picks this option of a multiple-choice question.
	// Give the option's letter, index or text, such as "{{answer}}".
	choice?: #Expected @want("the right option's letter, index or text") @check(over, extract, ignore_case, written_as)
	// How the expected value of choice names an option.
	// By default masterwork works that out from the cases, so set it only if they could be read in two ways.
	written_as?: "letter" | "text" | "index_from_0" | "index_from_1" @want("\"letter\", \"text\", \"index_from_0\" or \"index_from_1\"")
	// Scores 1 if the reply is JSON that fits this JSON Schema, which is written in place or is a file's path.
	json_schema?: #Path | {...} @want("a JSON Schema, or the path of one") @check(over, extract, ignore_case)
	// A regular expression that picks the part of the reply for a text check to read: the group in its last match.
	// A reply with no match gets the worst score.
	extract?: string @want("a regular expression")
	// Makes a text check ignore the difference between upper and lower case. The default is false.
	ignore_case?: bool @want("true or false")
	// What a text check reads: "last" (the default) for the arm's last reply, or "all" for all its replies as one text.
	over?: "last" | "all" @want("\"last\" or \"all\"")

	// Scores 1 if the arm made this tool call, or every call of a list.
	// A tool's name alone matches any call to that tool.
	called?: string | #Call | [...string | #Call] @want("{tool, arguments, times}, a tool's name, or a list of those") @check(in_order)
	// Requires the calls listed in called to come in that order, though others may come between them.
	// The default is false.
	in_order?: bool @want("true or false")
	// Scores 1 if the arm never tried this tool call, or any call of a list.
	// A tool's name alone matches any call to that tool.
	never_called?: string | #Call | [...string | #Call] @want("{tool, arguments}, a tool's name, or a list of those") @check()

	// Your own check, as a Jsonnet expression or a .jsonnet file, which gives a number or a boolean.
	// An expression can use text, input, case, events and cell.
	jsonnet?: =~"\\S" @want("a Jsonnet expression, or the path of a .jsonnet file") @check(range)
	// Your own check, as a program and its arguments, which get the case and the reply as JSON on stdin.
	// By default exit 0 scores 1, and another code scores 0.
	command?: #Argv @want("a list of words, such as [\"python3\", \"check.py\"]") @check(files, output, sandbox)
	// How a command check gives its score. "exit_code" (the default) scores 1 for exit 0; with "score" it prints a
	// number or {score, reason}, and the axis may have a range.
	output?: "exit_code" | "score" @want("\"exit_code\" or \"score\"")
	// Files and folders that affect a command check, besides the files that its command names.
	// Those inside the workdir are restored before the check runs.
	files?: [...#Path] @want("a list of paths")
	// true runs a command check in a sandbox, and an object allows it more files, variables or the network.
	// By default, a check in a workdir gets a sandbox if any arm has one.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// Uses the score that the arm itself reports under this axis's name.
	reported?: true @want("true") @check(range)
	// Has the spec's judge answer a question about each reply with a label, which gives the score.
	rubric?: #Rubric @want("{question, fields, labels}") @check(range, audit)
	// Has the spec's judge say whether a candidate's reply or the incumbent's is better.
	// The judge sees each pair in both orders.
	prefer?: #Prefer @want("{question, fields}") @check(audit)
	// How many units (usually cases) people also label, to check the judge on this run. By default there is no audit.
	audit?: int & >=1 & <=1000000 @want("a number of units, such as 40")
}

// A tool call for called or never_called to look for. Its strings may contain {{column}}.
#Call: {
	// The name of the tool whose calls to look for.
	tool!: =~"\\S" @want("the name of a tool")
	// Arguments that a matching call must have, though it may have more. By default any arguments match.
	arguments?: {...} @want("{NAME: \"value\"}")
	// Exactly how many calls must match. The default is one or more.
	times?: int & >=1 & <=10000 @want("a whole number from 1 to 10000; for none, use never_called")
}

// Scores a case by several tries, which are its seeds. Give all or any.
#Pass: {
	// Makes a case's value the chance that all of this many tries pass (pass^k).
	// The spec needs at least this many seeds.
	all?: #SeedCount @want("a number of tries, 1 or more")
	// Makes a case's value the chance that at least one of this many tries passes (pass@k).
	// The spec needs at least this many seeds.
	any?: #SeedCount @want("a number of tries, 1 or more")
}

// A question that a judge answers about each reply, and the score of each answer.
#Rubric: {
	// What the judge is asked about each reply.
	question!: =~"\\S" @want("what the judge is asked about each cell")
	// All that the judge is shown: any of "input" (the question), "images", "text" (the reply), "events" (the
	// transcript) and "case.COLUMN".
	fields!: [...=~"^(input|images|text|events|case\\..+)$"] @want("a list from \"input\", \"images\", \"text\", \"events\" and \"case.COLUMN\"")
	// The answers that the judge may give, each with its score, such as {yes: 1, no: 0}.
	labels!: {[string]: number @want("the label's score, a number")} @want("{yes: 1, no: 0}")
	// Rows on which masterwork qualify tests the judge.
	// Each has the rubric's fields, and the right answer in the column label.
	exam?: #Path | [...{...}] | #CasesFile @want("the path of a cases file with a label column, a list of rows, or {file, path, sheet, where, skip, limit}")
}

// A question by which a judge compares a candidate's reply with the incumbent's.
#Prefer: {
	// What the judge is asked about each pair of replies.
	question!: =~"\\S" @want("what the judge is asked about each pair of replies")
	// All that the judge is shown of a pair: any of "input", "images", "text", "events" and "case.COLUMN".
	// It must include "text" (the replies) or "events" (the transcripts).
	fields!: [...=~"^(input|images|text|events|case\\..+)$"] @want("a list from \"input\", \"images\", \"text\", \"events\" and \"case.COLUMN\"")
	// Rows on which masterwork qualify tests the judge.
	// Each has two replies, as in text_1 and text_2, and the right answer (1, 2 or "tie") in the column label.
	exam?: #Path | [...{...}] | #CasesFile @want("the path of a cases file with a label column, a list of rows, or {file, path, sheet, where, skip, limit}")
}

// The rules that decide whether a candidate may replace the incumbent. You freeze them before the run.
#Gate: {
	// The version of the gate format. The default is 1, the only version so far.
	format?: 1 @want("1, the only format that this masterwork reads")
	// The file in which masterwork band saves its measurement of how much scores vary by chance.
	// Without it, the gate assumes the most variation possible.
	pilot?: #Path @want("the path of a .pilot.arrow file")
	// The rules, by name. A candidate is accepted when it passes all of them.
	rules!: {[string]: #Rule @want("a rule, such as {axis: \"correct\", beats: \"noise\"}")} @want("{NAME: {axis: \"correct\", beats: \"noise\"}}")
	// How many candidates may ever be tested under this gate; they share the 2.5% chance of a false acceptance.
	// The default is the number of candidates when the gate is frozen.
	attempts?: int & >=1 & <=10000 @want("a whole number from 1 to 10000")
	// Makes the gate a regression test for every change: cases may be added, attempts and seen cases are not counted,
	// and the error rate is for each run. It allows no beats or beats_by rule, and the default is false.
	standing?: bool @want("true or false")
	// "fixed" (the default) tests at the end, or at each of the gate's looks.
	// "running" tests after every unit (usually a case), and stops as soon as it can decide.
	method?: "fixed" | "running" @want("\"fixed\" or \"running\"")
	// How many times the fixed method tests, at equal steps through the run; it stops at the first test that decides.
	// The default is 1, at the end.
	looks?: int & >=1 & <=100 @want("a whole number from 1 to 100")
	// "predict" stops a candidate, as UNRESOLVED, that has under a 5% chance of acceptance; true stops it at a look
	// from half way on, if a beats or beats_by rule measures no gain. The default is false.
	futility?: bool | "predict" @want("\"predict\", true or false")
	// How many of the frozen units (usually cases) a run plans to use; the rest are a reserve for later, and stay
	// unseen. The default is all of them.
	units?: int & >=1 & <=10000000 @want("a number of units, 1 or more")
	// Gives each later attempt units (usually cases) from the reserve that no candidate has run.
	// The default is false, so that every attempt uses the same units.
	fresh_attempts?: bool @want("true or false")
	// Lets later attempts reuse the incumbent's replies under this frozen gate, up to this age, such as "7d".
	// The default is false.
	reuse?: #Age @want("an age such as \"7d\" or \"12h\", or false")
	// What counts as one independent observation: "case" (the default) for a case over all its seeds, "cell" for a case
	// on one seed, or {column: "NAME"} for a group of cases.
	unit?: "case" | "cell" | {
		// The column that groups the cases. All cases with the same value in it count as one observation.
		column!: =~"\\S" @want("the name of a column")
	} @want("\"case\", \"cell\" or {column: \"NAME\"}")
	// A column of the cases. A candidate is rejected if, on any rule's axis, it is shown to be worse on the cases that
	// have any one value in that column.
	slices?: =~"\\S" @want("the name of a column, such as \"topic\"")
	// How to pick one of the accepted candidates: by the lowest or highest mean on an axis, or by the order of a list.
	// By default none is picked.
	choose?: #Choose @want("{lowest: \"cost\"}, {highest: \"AXIS\"} or {first_of: [\"ARM\", ...]}")
}

// How to pick one of the accepted candidates. Give exactly one of lowest, highest and first_of.
#Choose: {
	// Picks the accepted candidate with the lowest mean on this axis, such as "cost".
	lowest?: =~"\\S" @want("the name of an axis, such as \"cost\"")
	// Picks the accepted candidate with the highest mean on this axis, such as "correct".
	highest?: =~"\\S" @want("the name of an axis")
	// Runs the candidates in this order, and picks the first that is accepted.
	// The rest do not run, and spend no attempt.
	first_of?: [...string] @want("a list of candidates' names")
}

// One condition for accepting a candidate: an axis and one test, or else a question for a person to sign.
#Rule: {
	// The name of the measured quality that this rule tests, such as "correct" or "tokens".
	axis?: =~"\\S" @want("the name of an axis")
	// "noise" passes if the candidate is shown to be better than the incumbent, by any gain that luck is unlikely to
	// explain.
	beats?: "noise" @want("\"noise\"; for a size of gain, use beats_by")
	// Passes if the candidate is shown to be better than the incumbent, and its measured gain is at least this much.
	// Use a percentage for an unbounded axis, such as tokens.
	beats_by?: #Amount @want("a number above 0, or a percentage such as \"20%\"")
	// Passes if the candidate is shown to be at most this much worse than the incumbent.
	// Use a percentage for an unbounded axis, such as tokens.
	holds_within?: #Amount @want("a number above 0, or a percentage such as \"10%\"")
	// Passes if the candidate's score on the axis is shown to be at least this value.
	at_least?: number @want("a number")
	// Passes if the candidate's score on the axis is shown to be at most this value.
	at_most?: number @want("a number")
	// Tests only the cases that have these values in these columns; a list matches any of its values.
	// By default the rule tests all cases.
	where?: #Where @want("{COLUMN: \"value\"}")
	// The most that one unit (usually a case) can count for in either direction.
	// The rule then tests the typical unit and not the mean, so it cannot see rare, large failures.
	clip?: number & >0 @want("a number above 0")
	// Your own figure for how much the score varies by chance, in place of the computed one.
	// masterwork cannot check it, so a person must sign the rule.
	band?: #Amount @want("a number above 0, or a percentage such as \"5%\"")

	// A question for a person, in place of an axis and a test.
	// The rule passes when someone signs it with masterwork sign.
	question?: =~"\\S" @want("a question for a person")
}

// A path, relative to the file that names it.
#Path: =~"^[^\\n\\x00]{1,1000}$"
#Argv: [...string]

// An age in days, such as "7d", or a duration such as "12h"; false turns reuse off.
#Age: false | string
#Count:  int & >=1 & <=100
#Tries:  int & >=0 & <=100
#Tokens: int & >=1 & <=1000000000
#Days:   number & >=0.00001 & <=100000
#Preset: "coder" | "researcher" | "reviewer" | "orchestrator"
// A seed. Seeds above this range are kept for masterwork band.
#Seed:      int & >=0 & <=2000000000
#SeedCount: int & >=1 & <=10000000
// A range of consecutive seeds.
#SeedRange: {
	// The first seed of the range.
	from!: #Seed @want("a whole number from 0 to 2000000000")
	// How many consecutive seeds to use.
	count!: #SeedCount @want("a whole number from 1 to 10000000")
}
#Expected: string | number | bool
#Tolerance: number & >=0 & <=1e100 | =~"^[0-9]+(\\.[0-9]+)? ?%$"
// A number, or a percentage for an unbounded axis such as tokens or turns.
#Amount: number & >0 | =~"^[0-9]+(\\.[0-9]+)? ?%$"
