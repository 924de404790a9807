// A study of a ceremony's piece. docs/studies.md says how it was sized, and what came of it.
local model = {
  endpoint: 'http://127.0.0.1:8091/v1',
  name: 'SmolLM2-1.7B-Instruct',
  params: { temperature: 0, max_tokens: 32 },
};
{
  purpose: {
    question: 'With a piece made from the starter tales, does the model more often tell what a note says from what it leaves out?',
    if_accepted: 'the piece becomes the system prompt',
    if_rejected: 'the plain prompt stays',
  },
  arms: {
    incumbent: { model: model, system: 'plain.md' },
    apprentice: {
      model: model,
      piece: {
        file: 'apprentice.md',
        corpus: '../../corpus/starter',
        // Without the penalty, a small model may never stop writing.
        model: model { params: { temperature: 0.7, max_tokens: 900, repeat_penalty: 1.1, repeat_last_n: 256 } },
      },
    },
  },
  scenes: {
    notes: {
      cases: import 'notes.libsonnet',
      ask: 'Note: {{note}}\nQuestion: {{question}}\nAnswer in a word or two. If the note does not say, answer: unknown',
      axes: { correct: { jsonnet: 'correct.jsonnet' } },
    },
  },
  by: 'fact',
  timeout: '60m',  // the model runs on two processor cores
  gate: 'gate.cue',
}
