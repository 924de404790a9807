package cell

// FalseDone is the process axis that counts the endings at which an arm's done_check was red.
const FalseDone = "false_done"
