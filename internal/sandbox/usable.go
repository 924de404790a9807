package sandbox

// useContainer is the way on for a machine that cannot have bubblewrap.
const useContainer = `remove sandbox and make a container the command, as in ` +
	`["docker", "run", "--rm", "-i", "--network=none", "IMAGE"]; docs/sandbox.md has more`
