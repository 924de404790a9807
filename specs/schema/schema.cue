// The one schema for specs, scenes and gates, whether they are written in CUE,
// Jsonnet, JSON or YAML. Every definition is closed: an unknown field is a
// mistake. Defaults are settled in Go.
//
// @want words a field's type for error messages.
// @kind marks a kind of arm, and @check a check. Each lists the fields that go with it.
package schema

#Spec: {
	format?: 1 @want("1, the only format that this masterwork reads")
	// Names the run's folder, with a dash for what a path cannot hold. The default is the file's own name.
	name?: =~"\\S" @want("a short name")
	// Optional here because its absence is a verdict, HELD_WITHOUT_PURPOSE.
	purpose?: #Purpose @want("{question, if_accepted, if_rejected}")
	// The arm named incumbent is the one in use. Every other is a candidate.
	arms!: {[string]: #Arm @want("an arm, such as {model: {...}, system: \"prompt.md\"}")} @want("{incumbent: {...}, NAME: {...}}")
	// A scene is written in place, or is the path of a file that holds one, or
	// "standard/NAME". "standard" alone is the whole built-in battery.
	scenes!: "standard" | {[string]: #Path | #Scene @want("a scene such as {ask: \"...\", axes: {...}}, the path of one, or \"standard/NAME\"")} @want("{NAME: {ask, cases, axes}}, or \"standard\"")
	// 2 means seeds 1 and 2. The default is 1.
	seeds?: #SeedCount | [...#Seed] | #SeedRange @want("a count up to 10000000 such as 2, a list such as [7, 9], or {from: 3, count: 2}")
	// Plays only this half of the units, which are divided by hash. masterwork ablate writes it.
	half?: 1 | 2 @want("1 or 2")
	// Without a gate a run measures, and ends COMPLETE.
	gate?: #Path @want("the path of a gate file")
	// Columns of the cases. The results are also given for each of their values, which decides nothing.
	by?: =~"\\S" | [...=~"\\S"] @want("the name of a column, or a list such as [\"topic\", \"language\"]")
	// Who labels the rubrics. The default is the first candidate's own model, which stamps the scores self_judged.
	judge?: "human" | #Model @want("a model, such as {endpoint, name}, or \"human\"")
	// The most that the run may spend, over all its resumes.
	budget?: #Budget @want("{usd: 5}, {tokens: 1000000} or both")
	// Programs that must exit 0 before the grid and again after it. They run in the spec's folder.
	setpoints?: {[string]: #Argv @want("a list of words, such as [\"sh\", \"healthy.sh\"]")} @want("{NAME: [\"program\", \"argument\"]}")
	// What masterwork improve may change, and on which scenes it may try changes out.
	improve?: #Improve @want("{proposer, surface, develop, rounds}")
	// Cells in play at once. The default is 8.
	concurrency?: int & >=1 & <=4096 @want("a whole number from 1 to 4096")
	// For one cell, and again for each of its own checks. The default is "10m".
	timeout?: string @want("a duration such as \"90s\" or \"10m\"")
	// A run with no gate reuses the plays that earlier runs stored, up to this age. The default is "7d".
	// With false, each command plays a new run.
	reuse?: #Age @want("an age such as \"7d\" or \"12h\", or false")
	// What a failed cell does: hold the run (the default), take the worst score, or be played again.
	on_failure?: "hold" | "worst" | "redraw" @want("\"hold\", \"worst\" or \"redraw\"")

	// Exceptions. Each one stamps every number of the run.

	// Decide with up to this many cells unscored, each counted against the verdict.
	allow_missing?: int & >=0 & <=10000000 @want("a number of cells")
	// Run on other scenes or seeds than the lock's, or across a change of served model.
	allow_nonstandard?: bool @want("true or false")
	// Decide on scores that a measured model judged itself.
	allow_self_judged?: bool @want("true or false")
	// Run although the spec is not at an arm's ref, so that only that arm's files are from there.
	allow_partial_ref?: bool @want("true or false")
	// Run on cases whose results are already known, for this reason.
	allow_seen?: =~"\\S" @want("the reason, in words")
}

#Budget: {
	usd?:    number & >0 @want("dollars, above 0")
	tokens?: number & >0 @want("a number of tokens, above 0")
}

// A search needs surface and develop. masterwork distill needs only the proposer.
// The spec's own scenes are the holdout, which the proposer never sees.
#Improve: {
	proposer!: #Model @want("a model, such as {endpoint, name}")
	// Fields of the incumbent: "system", "skills.NAME.description", "skills.NAME.body", "overlay.FILE",
	// "piece.question_seed", "piece.sampling_seed",
	// or a harness's, such as "harness.loop_breaker" and "harness.compress.budget".
	surface?: string | [...string] @want("\"system\", or a list such as [\"system\", \"harness.compress.budget\"]")
	develop?: "standard" | {[string]: #Path | #Scene @want("a scene such as {ask: \"...\", axes: {...}}, the path of one, or \"standard/NAME\"")} @want("{NAME: {ask, cases, axes}}, on other cases than the spec's own")
	// For the development scenes. The default is the spec's.
	seeds?: #SeedCount | [...#Seed] | #SeedRange @want("a count such as 2, a list such as [7, 9], or {from: 3, count: 2}")
	// Each gives one proposal. The default is 5.
	rounds?: int & >=1 & <=1000 @want("a whole number from 1 to 1000")
}

#Purpose: {
	question?: string @want("text")
	// What will be done about each verdict. Needed only with a gate.
	if_accepted?: string @want("text")
	if_rejected?: string @want("text")
	// A diagnostic run ignores the gate and decides nothing.
	kind?: "work" | "diagnostic" @want("\"work\" or \"diagnostic\"")
}

// An arm has one of model, command, http, recorded and produce.
#Arm: {
	// Take this arm's whole definition, and its files, from a git revision.
	ref?: =~"^[^-\\s]\\S*$" @want("a git revision, such as \"origin/main\" or a tag")
	// Your name for all that masterwork cannot see of the arm. Change it whenever that changes.
	// Without it, a standing gate plays a command, a launched server or a benchmark anew in each run.
	version?: #Version @want("a text in quotes, such as \"3\"")

	// A file that someone wrote, sent as it is; or a piece, which a model wrote.
	system?: #Path  @want("the path of a text file")
	piece?:  #Piece @want("{file, corpus, ...}")

	model?: #Model @want("{endpoint, name}, {launch: [...]} or {simulated: {care: 0.8}}") @kind(user, examples, harness, files, env, mcp, skills)
	// Wraps the scene's question, which stands in it as {{input}}.
	user?: string @want("text that holds {{input}}")
	// Earlier turns: rows of role and content, or of user and assistant.
	examples?: #Path @want("the path of a JSON, JSONL or CSV file")
	// Parts that stand between the model and its work.
	harness?: #Harness @want("{loop_breaker, idle_nudge, call_check, lint, done_check, briefing, memory, compress}")
	// Folders that each hold a SKILL.md. A model can load them with a tool, and a command finds them in skills_dir.
	skills?: [...#Path] @want("a list of folders, such as [\"skills/pdf\"]")

	// Run once for each cell, in the spec's folder or the scene's workdir, with no shell.
	// Its words may hold {{input}}, {{mcp_url}} and {{session}}, and with through also {{base_url}}.
	command?: #Argv @want("a list of words, such as [\"python3\", \"agent.py\"]") @kind(files, env, output, through, harness, overlay, price, sandbox, mcp, skills, skills_dir)
	// Files and folders that shape the command or the launched server, beyond the words of it that are files.
	files?: [...#Path] @want("a list of paths")
	// Variables for that program, beside those that it inherits. A key is refused.
	env?: #Env @want("{NAME: \"value\"}")
	// Whether stdout is the reply (the default), or {text, scores, events, usage}.
	output?: "text" | "json" @want("\"text\" or \"json\"")
	// The model that the command's own calls go to, by way of a proxy that records them.
	through?: #Through @want("{endpoint, name, key_env}, {launch: [...]} or {simulated: {care: 0.8}}")
	// Files that are laid over the cell's workdir or sandbox, each under the name that the command sees.
	overlay?: {[string]: #Path @want("the path of a file")} @want("{\"AGENTS.md\": \"short.md\"}")
	// Where the command looks for its skills. The default is ".agents/skills".
	skills_dir?: =~"\\S" @want("a folder as the command sees it, such as \".claude/skills\"")
	// For the tokens that the arm reports.
	price?: #Price @want("{input, output}, in dollars for a million tokens")
	// Keeps the command from the answers, the keys and the network. It needs bubblewrap.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")

	// A service, to which each cell is posted.
	http?: #HTTP @want("{url, body, reply}") @kind(price, mcp)

	// Tools that this arm has in every scene, beside the scene's own.
	mcp?: #MCP @want("{NAME: {command: [...]}}, or {NAME: {url: \"...\"}}")

	// Results from another tool, or from an earlier run.
	recorded?: #Path @want("the path of a file of results, or of a folder that holds one run") @kind(select)
	// Makes such results, once the gate is checked. {{system_file}} is the arm's
	// system text, and the results must go to {{out}}.
	produce?: #Argv @want("a list of words, one of which holds {{out}}") @kind(files, env, select)
	// Picks among results that hold several arms or scores.
	select?: #Select @want("{arm, scorer, columns}")
}

// An agent that is a service.
#HTTP: {
	// The whole address that takes the POST.
	url!: string @want("an address such as \"http://127.0.0.1:8000/chat\"")
	// Sent with each request.
	headers?: #Headers @want("{\"X-Team\": \"search\"}")
	// Headers whose values are in these variables, and are guarded as keys are.
	headers_env?: #HeadersEnv @want("{Authorization: \"VARIABLE\"}")
	// Its strings may hold {{input}}, {{system}}, {{history}}, {{images}}, {{seed}}, {{session}} and {{mcp_url}}.
	body!: {...} @want("the request's JSON, such as {message: \"{{input}}\"}")
	// Where the response has the answer, and where it has a report's usage and events.
	reply!:  =~"\\S" @want("a dotted path in the response, such as \"choices.0.message.content\"")
	usage?:  =~"\\S" @want("a dotted path in the response, such as \"usage\"")
	events?: =~"\\S" @want("a dotted path in the response, such as \"steps\"")
	// The most that the service is sent, by all the arms that have its url.
	requests_per_minute?: number & >0 @want("a number above 0")
}

// What a sandboxed command gets beyond its own program, its files and its cell's workdir.
#Sandbox: {
	// Files and folders that it may read.
	read?: [...#Path] @want("a list of paths")
	// Variables that it inherits.
	pass_env?: [...string] @want("a list of variables' names")
	// Gives it this machine's network.
	network?: bool @want("true or false")
}

#MCP: {[string]: #MCPServer @want("a server, such as {command: [\"python3\", \"server.py\"]}")}

// An MCP server has a command or a url.
#MCPServer: {
	// Starts a server that speaks on stdin and stdout, afresh for each cell and in that cell's workdir.
	command?: #Argv @want("a list of words, such as [\"python3\", \"server.py\"]")
	// These three are as on an arm. A scene's server also gets a sandbox when any arm or server has one.
	files?: [...#Path] @want("a list of paths")
	env?:     #Env            @want("{NAME: \"value\"}")
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// Start it once, in the spec's folder, for all the cells of a run.
	shared?: bool @want("true or false")

	// A server that is running already, and speaks streamable HTTP.
	url?:         string      @want("an address such as \"http://127.0.0.1:3001/mcp\"")
	headers?:     #Headers    @want("{\"X-Team\": \"search\"}")
	headers_env?: #HeadersEnv @want("{Authorization: \"VARIABLE\"}")

	// Those of its tools that the arm is offered. The default is all.
	tools?: [...string] @want("a list of tools' names")
	// How many calls one cell may make to it. The default is 50.
	budget?: int & >=1 & <=10000 @want("a number of calls, from 1 to 10000")
}

// A conversation has a model and a brief, or a script.
#Conversation: {
	// Plays the user.
	model?: #Model @want("{endpoint, name}, {launch: [...]} or {simulated: {care: 0.8}}")
	// Who the user is, and what they want. It may hold {{column}}, and the arm never sees it.
	brief?: =~"\\S" @want("text, such as \"{{persona}}\"")
	// The most turns that the user takes, the opening one included. The default is 8.
	turns?: int & >=1 & <=1000 @want("a whole number from 1 to 1000")
	// The column that holds the user's turns, as a list of texts.
	script?: =~"\\S" @want("the name of a column")
}

#Version: =~"\\S"

#Env: {[string]: string @want("the value in quotes")}

#Headers: {[string]: string @want("the value in quotes")}

#HeadersEnv: {[string]: string @want("the name of an environment variable, in quotes")}

// A part is off unless it is named. true or {} gives it its defaults, but compress needs a budget or a preset.
#Harness: {
	loop_breaker?: bool | #LoopBreaker @want("true, or {after, refusals, exempt}")
	idle_nudge?:   bool | #Count | #IdleNudge @want("true, a number of turns, or {after, text}")
	call_check?:   bool | #CallCheck @want("true, or {repair, tries}")
	lint?:         false | #Lint @want("{tool, field, check, files, sandbox, tries}")
	done_check?:   false | #DoneCheck @want("{check, files, sandbox, tries}")
	briefing?:     bool | #Briefing @want("true, or {objective, done, learned}")
	memory?:       bool | #Memory @want("true, or {snapshot, half_life, retire_after, results, reflect, embeddings}")
	compress?:     false | #Preset | #Compress @want("{budget: TOKENS}, or \"coder\", \"researcher\", \"reviewer\" or \"orchestrator\"")
}

#LoopBreaker: {
	// The repeat of a call that brings the warning. The default is 1, the first.
	after?: #Count @want("a whole number from 1 to 100")
	// Refusals in a row before the closing report is asked for. The default is 2.
	refusals?: #Count @want("a whole number from 1 to 100")
	// Tools that are rightly called again and again, such as one that polls.
	exempt?: [...string] @want("a list of tools' names")
}

#IdleNudge: {
	// Turns of talk in a row. The default is 2.
	after?: #Count @want("a whole number from 1 to 100")
	text?:  =~"\\S" @want("what to say to the model")
}

#CallCheck: {
	// Mend what is mechanical. The default is true.
	repair?: bool @want("true or false")
	// Replies with the fix in one turn, before a bad call is let through. The default is 2.
	tries?: #Tries @want("a whole number from 0 to 100")
}

#Lint: {
	// The tool whose calls are checked, and the argument that holds the command.
	tool!:  =~"\\S" @want("the name of a tool")
	field!: =~"\\S" @want("the name of one of its arguments")
	// Gets that argument on stdin. Exit 0 lets the call through.
	check!: #Argv @want("a list of words, such as [\"sh\", \"-n\"]")
	// Files and folders that shape the check, beyond the words of it that are files.
	files?: [...#Path] @want("a list of paths")
	// Keeps the check from the cases and the scenes' checks. The default is the arm's sandbox, if it has one.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// Calls that are sent back in one turn, before one is let through. The default is 2.
	tries?: #Tries @want("a whole number from 0 to 100")
}

#DoneCheck: {
	// Runs when the model ends with a turn of text. Exit 0 says that the work is done.
	check!: #Argv @want("a list of words, such as [\"make\", \"test\"]")
	// Files and folders that shape the check, beyond the words of it that are files.
	files?: [...#Path] @want("a list of paths")
	// Keeps the check from the cases and the scenes' checks. The default is the arm's sandbox, if it has one.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// How often the model is sent back to work. With 0 the endings are only counted. The default is 2.
	tries?: #Tries @want("a whole number from 0 to 100")
}

#Briefing: {
	// The default is the conversation's first user turn.
	objective?: =~"\\S" @want("the objective, in words")
	done?:      =~"\\S" @want("how to tell that the work is done")
	// How many earlier results it lists. The default is 6.
	learned?: #Count @want("a whole number from 1 to 100")
}

#Memory: {
	// What each cell starts from. The default is nothing.
	snapshot?: #Path @want("the path of a JSONL file")
	half_life?: #HalfLife @want("{fact, episode, procedure}, in days")
	// A procedure that is unused for this long is retired.
	retire_after?: #Days @want("a number of days, above 0")
	// The most that one recall returns.
	results?:    #Count      @want("a whole number from 1 to 100")
	embeddings?: #Embeddings @want("{endpoint, name}")
	// Recall before the work starts, and write an episode when it ends.
	reflect?: bool @want("true or false")
}

#HalfLife: {
	fact?:      #Days @want("a number of days, above 0")
	episode?:   #Days @want("a number of days, above 0")
	procedure?: #Days @want("a number of days, above 0")
}

#Compress: {
	preset?: #Preset @want("\"coder\", \"researcher\", \"reviewer\" or \"orchestrator\"")
	// Tokens of all the messages. Critical values stay in view past the budget, and leave only at the limit.
	budget?:     #Tokens     @want("a number of tokens, 1 or more")
	limit?:      #Tokens     @want("a number of tokens, 1 or more")
	embeddings?: #Embeddings @want("{endpoint, name}")
}

// A model behind an OpenAI-compatible /embeddings.
#Embeddings: {
	endpoint?: string @want("an address such as \"http://127.0.0.1:8081/v1\"")
	name?:     string @want("the model's name, in quotes")
	key_env?:  =~"^[A-Za-z_][A-Za-z0-9_]*$" @want("the name of an environment variable, never the key itself")
	key_header?: string @want("the name of a header, such as \"api-key\"")
	headers?: #Headers @want("{\"X-Team\": \"search\"}")
	headers_env?: #HeadersEnv @want("{\"X-Gateway-Token\": \"VARIABLE\"}")
	params?: {...} @want("request fields, such as {dimensions: 256}")
	launch?: #Argv @want("a list of words, one of which holds {{port}}")
	files?: [...#Path] @want("a list of paths")
	env?: #Env @want("{NAME: \"value\"}")
}

#Select: {
	arm?: string @want("one of the arms in the results")
	// The one score to read. It feeds the spec's reported axis, if that has only one.
	scorer?: string @want("one of the scores in the results")
	// A table's own names for case_id, seed or an axis.
	columns?: {[string]: string @want("the name of a column")} @want("{case_id: \"NAME\"}")
}

#Model: {
	#Server
	price?: #Price @want("{input, output}, in dollars for a million tokens")
}

// A model whose name and api may be left to the command.
#Through: {
	#Server
	// One price, or one under each model's name. Go tells which it is.
	price?: {...} @want("{input, output}, or {\"MODEL\": {input, output}}, in dollars for a million tokens")
}

// All of a model but its price.
#Server: {
	// What the server speaks: chat completions (the default), OpenAI's Responses API, or Anthropic's Messages API.
	api?: "openai" | "responses" | "anthropic" @want("\"openai\", \"responses\" or \"anthropic\"")
	// The server's base address.
	endpoint?: string @want("an address such as \"http://127.0.0.1:8080/v1\"")
	name?:     string @want("the model's name, in quotes")
	// The environment variable that holds the key. No variable is read unless the spec names it.
	key_env?: =~"^[A-Za-z_][A-Za-z0-9_]*$" @want("the name of an environment variable, never the key itself")
	// Where the key goes, such as Azure's "api-key". The default is where the API has it.
	key_header?: string @want("the name of a header, such as \"api-key\"")
	// Sent with each request.
	headers?: #Headers @want("{\"X-Team\": \"search\"}")
	// Headers whose values are in these variables, and are guarded as keys are.
	headers_env?: #HeadersEnv @want("{\"X-Gateway-Token\": \"VARIABLE\"}")
	// Added to each request as they are.
	params?: {...} @want("request fields, such as {temperature: 0}")
	// Have each reply streamed, which adds the axis first_token_seconds.
	stream?: bool @want("true or false")
	// The server's own finish reasons for a whole reply, if it has any that masterwork does not know.
	finish_reasons?: [...=~"\\S"] @want("a list such as [\"done\"]")
	// Requests are spaced to stay under this, over all arms that use the model.
	requests_per_minute?: number & >0 @want("a number above 0")
	// Starts a server on the free loopback port {{port}}, and stops it afterwards.
	launch?: #Argv @want("a list of words, one of which holds {{port}}")
	// The launched server's, as on an arm. A value of env may hold {{port}}.
	files?: [...#Path] @want("a list of paths")
	env?: #Env @want("{NAME: \"value\"}")
	// As on an arm.
	version?: #Version @want("a text in quotes, such as \"3\"")
	// The stand-in for rehearsal: it plays a cell well with probability care.
	simulated?: {care!: number & >=0 & <=1 @want("a probability from 0 to 1")} @want("{care: 0.8}")
}

// Dollars for a million tokens. Cached input costs as other input by default.
#Price: {
	input!:  number & >=0 @want("dollars for a million tokens")
	output!: number & >=0 @want("dollars for a million tokens")
	cached?: number & >=0 @want("dollars for a million tokens")
	// Input that the server writes to its cache. The default is 1.25 times input.
	// A write that is kept for an hour costs 1.6 times this. It adds the axis cache_share.
	cache_write?: number & >=0 @want("dollars for a million tokens")
}

#Piece: {
	// When it does not exist and corpus is given, the run holds the ceremony.
	file!:   #Path @want("the path of the piece")
	corpus?: #Path @want("the path of a folder of tales")
	// Who writes the piece. The default is the arm's model.
	model?: #Model @want("a model")
	// Both are 1 by default.
	question_seed?: #Seed @want("a whole number from 0 to 2000000000")
	sampling_seed?: #Seed @want("a whole number from 0 to 2000000000")
	// The copy that really runs. It must equal the piece, with or without its header.
	deployed?: #Path @want("the path of a file")
}

#Scene: {
	// The question. {{column}} takes a case's value, once and as plain text.
	// A scene has this, a world or a conversation, unless its arms are all recorded.
	ask?: =~"\\S" @want("the question, such as \"What is {{a}} + {{b}}?\"")
	// Tools for an arm to work with, and axes counted from what it did.
	world?: #Path @want("the path of a .jsonnet file, or \"standard/NAME\"")
	// A user who answers the arm's replies.
	conversation?: #Conversation @want("{model, brief, turns}, or {script: \"COLUMN\"}")
	// Servers whose tools every arm is offered.
	mcp?: #MCP @want("{NAME: {command: [...]}}, or {NAME: {url: \"...\"}}")
	// Each cell gets a fresh copy of this folder, in which its commands run.
	workdir?: #Path @want("the path of a folder")
	// Prepares that copy, before the arm plays. Its words may hold {{column}}.
	setup?: #Argv @want("a list of words, such as [\"sh\", \"prepare.sh\"]")
	// The files and folders of the workdir, as seen from inside it, whose changes
	// count. The checks then run in a second fresh copy that has only those.
	editable?: [...#Path] @want("a list of paths inside the workdir, such as [\"src\"]")
	// The column that holds earlier turns, as a list of {role, content}.
	history?: string @want("the name of a column")
	// The column that holds the path of an image, or a list of paths, relative to the file that holds the row.
	images?: =~"\\S" @want("the name of a column")
	// The column that holds a case's options. {{choices}} shows them as lettered lines.
	choices?: =~"\\S" @want("the name of a column")
	cases?: #Path | [...{...}] | #CasesFile @want("the path of a cases file, a list of rows, or {file, path, sheet, where, skip, limit}")
	axes?: {[string]: #Axis @want("a check, such as {equals: \"{{answer}}\"}")} @want("{NAME: {equals: \"{{answer}}\"}}")
}

#CasesFile: {
	file!: #Path @want("the path of a CSV, TSV, JSON, JSONL, YAML, Parquet or xlsx file")
	// The keys that lead to the list inside a JSON or YAML object, joined by dots.
	path?: string @want("keys joined by dots, such as \"data.test\"")
	// The sheet of an xlsx file that has several.
	sheet?: =~"\\S" @want("the sheet's name, in quotes")
	// Keeps the rows that have these values, or one of a list. It comes before skip and limit.
	where?: #Where @want("{COLUMN: \"value\"}")
	skip?:  int & >=0 & <=1000000000 @want("a number of rows")
	limit?: int & >=1 & <=1000000000 @want("a number of rows, 1 or more")
}

#Where: {[string]: #Expected | [...#Expected] @want("a value, or a list of values")}

// An axis has exactly one check. A world's own axes have none, and may be given
// a range, better and pass. Nor have tokens, cost, seconds and the process axes, on
// which a range declares a cap. first_token_seconds takes a cap too, and cache_share is named as {}.
#Axis: {
	// The default is [0, 1].
	range?: [...number] @want("[least, most], such as [0, 10]")
	better?: "higher" | "lower" @want("\"higher\" or \"lower\"")

	// A case's value is then the chance that all of so many tries pass, or that any does.
	pass?: #Pass @want("{all: 3} for pass^3, or {any: 3} for pass@3")

	// Text checks score 1 or 0, and may hold {{column}}.

	// Both sides are trimmed. An object or a list is compared as JSON.
	equals?: #Expected | [...] | {...} @want("text, or a JSON value") @check(over, extract, ignore_case)
	// These take a list too, in the spec or in a case: any of it, or for lacks none of it.
	one_of?:   #Expected | [...#Expected] @want("text, or a list of texts") @check(over, extract, ignore_case)
	contains?: #Expected | [...#Expected] @want("text, or a list of texts") @check(over, extract, ignore_case)
	lacks?:    #Expected | [...#Expected] @want("text, or a list of texts") @check(over, extract, ignore_case)
	matches?:  string                     @want("a regular expression") @check(over, extract, ignore_case)
	// The number in the reply's last box, or else its last.
	"number"?:  #Expected  @want("a number, or text that holds one") @check(over, extract, ignore_case, tolerance)
	tolerance?: #Tolerance @want("an amount such as 0.01, or a percentage such as \"1%\"")
	// The option that the reply chooses.
	choice?: #Expected @want("the right option's letter, index or text") @check(over, extract, ignore_case, written_as)
	// Needed only where the cases could be read in two ways.
	written_as?: "letter" | "text" | "index_from_0" | "index_from_1" @want("\"letter\", \"text\", \"index_from_0\" or \"index_from_1\"")
	// The reply is JSON that fits this schema, or the one in this file.
	json_schema?: #Path | {...} @want("a JSON Schema, or the path of one") @check(over, extract, ignore_case)
	// Before a text check: keep the group of this pattern's last match.
	extract?:     string @want("a regular expression")
	ignore_case?: bool   @want("true or false")
	// What a text check reads: the arm's last reply (the default), or all its replies as one text.
	over?: "last" | "all" @want("\"last\" or \"all\"")

	// The arm made this call, or each call of a list. A tool's name alone stands for any call to it.
	called?: string | #Call | [...string | #Call] @want("{tool, arguments, times}, a tool's name, or a list of those") @check(in_order)
	// It made the calls of the list in that order. Others may come between them.
	in_order?: bool @want("true or false")
	// It did not so much as try this call, nor any of a list.
	never_called?: string | #Call | [...string | #Call] @want("{tool, arguments}, a tool's name, or a list of those") @check()

	// An expression, or a file, that gives a number or a boolean from the cell.
	jsonnet?: =~"\\S" @want("a Jsonnet expression, or the path of a .jsonnet file") @check(range)
	// Gets the cell on stdin. Exit 0 scores 1.
	command?: #Argv @want("a list of words, such as [\"python3\", \"check.py\"]") @check(files, output, sandbox)
	// With "score" it prints a number, or {score, reason}, and may have a range.
	output?: "exit_code" | "score" @want("\"exit_code\" or \"score\"")
	// Files and folders that shape the command, beyond the words of it that are files.
	// Those inside the workdir are put back in the cell's copy before it runs.
	files?: [...#Path] @want("a list of paths")
	// What the command gets in its sandbox, beyond its own program, its files and the workdir.
	sandbox?: bool | #Sandbox @want("true, or {read, pass_env, network}")
	// The arm's own score of this name.
	reported?: true @want("true") @check(range)
	// A judged axis: the spec's judge gives each cell a label.
	rubric?: #Rubric @want("{question, fields, labels}") @check(range, audit)
	// A judged axis: the judge sees a candidate's reply beside the incumbent's, in both orders, and says which is better.
	prefer?: #Prefer @want("{question, fields}") @check(audit)
	// People label this many units too, to check the judge on this run.
	audit?: int & >=1 & <=1000000 @want("a number of units, such as 40")
}

// Its strings may hold {{column}}.
#Call: {
	tool!: =~"\\S" @want("the name of a tool")
	// The call has these arguments, and may have more.
	arguments?: {...} @want("{NAME: \"value\"}")
	// How many such calls there are. The default is one or more.
	times?: int & >=1 & <=10000 @want("a whole number from 1 to 10000; for none, use never_called")
}

#Pass: {
	all?: #SeedCount @want("a number of tries, 1 or more")
	any?: #SeedCount @want("a number of tries, 1 or more")
}

#Rubric: {
	question!: =~"\\S" @want("what the judge is asked about each cell")
	// All that the judge sees of a cell.
	fields!: [...=~"^(input|images|text|events|case\\..+)$"] @want("a list from \"input\", \"images\", \"text\", \"events\" and \"case.COLUMN\"")
	// The answers that it may give, and the score of each.
	labels!: {[string]: number @want("the label's score, a number")} @want("{yes: 1, no: 0}")
	// For masterwork qualify: rows with those fields, and the right answer in label.
	exam?: #Path | [...{...}] | #CasesFile @want("the path of a cases file with a label column, a list of rows, or {file, path, sheet, where, skip, limit}")
}

#Prefer: {
	question!: =~"\\S" @want("what the judge is asked about each pair of replies")
	// All that the judge sees of the two cells. "text" or "events" must be among them.
	fields!: [...=~"^(input|images|text|events|case\\..+)$"] @want("a list from \"input\", \"images\", \"text\", \"events\" and \"case.COLUMN\"")
	// For masterwork qualify: rows with two replies, as in text_1 and text_2, and 1, 2 or "tie" in label.
	exam?: #Path | [...{...}] | #CasesFile @want("the path of a cases file with a label column, a list of rows, or {file, path, sheet, where, skip, limit}")
}

#Gate: {
	format?: 1 @want("1, the only format that this masterwork reads")
	// What masterwork band wrote. Without it, each band is the widest possible.
	pilot?: #Path @want("the path of a .pilot.arrow file")
	rules!: {[string]: #Rule @want("a rule, such as {axis: \"correct\", beats: \"noise\"}")} @want("{NAME: {axis: \"correct\", beats: \"noise\"}}")
	// How many candidates may ever start under this gate. The error rate is
	// split over them. The default is the number of candidates at the freeze.
	attempts?: int & >=1 & <=10000 @want("a whole number from 1 to 10000")
	// Guards every change, with no beats or beats_by: cases may be added, the
	// ledger is not consulted, and the error rate is for each run.
	standing?: bool @want("true or false")
	// "fixed", the default, tests at the end or at each look. "running" tests after every unit, and stops when it can.
	method?: "fixed" | "running" @want("\"fixed\" or \"running\"")
	// How many times a fixed test is made, on equal steps of the grid. The run stops
	// at the first look that decides. The default is 1, at the end.
	looks?: int & >=1 & <=100 @want("a whole number from 1 to 100")
	// "predict" stops a candidate, as UNRESOLVED, that has under a 5% chance of acceptance.
	// true stops it at a look from half way on, if a beats rule measures no gain.
	futility?: bool | "predict" @want("\"predict\", true or false")
	// How many of the frozen units a run plans. The rest are a reserve, which stays unseen. The default is all.
	units?: int & >=1 & <=10000000 @want("a number of units, 1 or more")
	// Each later attempt plays units of the reserve that no candidate has played.
	fresh_attempts?: bool @want("true or false")
	// Later attempts reuse the incumbent's plays under this lock, up to this age. The default is false.
	reuse?: #Age @want("an age such as \"7d\" or \"12h\", or false")
	// What counts as one independent observation. The default is "case".
	unit?: "case" | "cell" | {column!: =~"\\S" @want("the name of a column")} @want("\"case\", \"cell\" or {column: \"NAME\"}")
	// Rejects a candidate that is shown to be worse on the cases of any one value of this column, by any rule's axis.
	slices?: =~"\\S" @want("the name of a column, such as \"topic\"")
	// Names one of the accepted candidates as chosen.
	choose?: #Choose @want("{lowest: \"cost\"}, {highest: \"AXIS\"} or {first_of: [\"ARM\", ...]}")
}

// It has exactly one of these.
#Choose: {
	lowest?:  =~"\\S" @want("the name of an axis, such as \"cost\"")
	highest?: =~"\\S" @want("the name of an axis")
	// The candidates play in this order, until one is accepted. The rest spend no attempt.
	first_of?: [...string] @want("a list of candidates' names")
}

// A rule has an axis and one test, or else a question for a person to sign.
#Rule: {
	axis?: =~"\\S" @want("the name of an axis")
	// Any gain that sampling cannot explain.
	beats?: "noise" @want("\"noise\"; for a size of gain, use beats_by")
	// That, and a measured gain of at least this much.
	beats_by?: #Amount @want("a number above 0, or a percentage such as \"20%\"")
	// Shown to be at most this much worse.
	holds_within?: #Amount @want("a number above 0, or a percentage such as \"10%\"")
	// Shown to be on the right side of this level.
	at_least?: number @want("a number")
	at_most?:  number @want("a number")
	// Tests only the cases that have these values, or one of a list.
	where?: #Where @want("{COLUMN: \"value\"}")
	// Limits each unit's pull, so that the rule tests the typical unit.
	clip?: number & >0 @want("a number above 0")
	// A quoted band. Nobody can recompute it, so a person must sign the rule.
	band?: #Amount @want("a number above 0, or a percentage such as \"5%\"")

	question?: =~"\\S" @want("a question for a person")
}

// Relative to the file that names it.
#Path: =~"^[^\\n\\x00]{1,1000}$"
#Argv: [...string]

// Days, such as "7d", or a duration such as "12h".
#Age: false | string
#Count:  int & >=1 & <=100
#Tries:  int & >=0 & <=100
#Tokens: int & >=1 & <=1000000000
#Days:   number & >=0.00001 & <=100000
#Preset: "coder" | "researcher" | "reviewer" | "orchestrator"
// Higher seeds are kept for pilots.
#Seed:      int & >=0 & <=2000000000
#SeedCount: int & >=1 & <=10000000
#SeedRange: {
	from!:  #Seed      @want("a whole number from 0 to 2000000000")
	count!: #SeedCount @want("a whole number from 1 to 10000000")
}
#Expected: string | number | bool
#Tolerance: number & >=0 & <=1e100 | =~"^[0-9]+(\\.[0-9]+)? ?%$"
// Percentages are for the unbounded axes, such as tokens and turns.
#Amount: number & >0 | =~"^[0-9]+(\\.[0-9]+)? ?%$"
