"""Fetch the embedding model all-MiniLM-L6-v2, and write it for llama.cpp at the path given."""

import json
import sys
from pathlib import Path

import gguf
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def fetch(name):
    return Path(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", name))


def spelled(word):
    """llama.cpp marks where a word starts, and BERT where it goes on."""
    if word.startswith("[") and word.endswith("]"):
        return word
    return word[2:] if word.startswith("##") else "\u2581" + word


config = json.loads(fetch("config.json").read_text())
words = fetch("vocab.txt").read_text(encoding="utf-8").splitlines()
part = Path(sys.argv[1] + ".part")

out = gguf.GGUFWriter(part, "bert")
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(config["num_attention_heads"])
out.add_layer_norm_eps(config["layer_norm_eps"])
out.add_causal_attention(False)
out.add_pooling_type(gguf.PoolingType.MEAN)
out.add_tokenizer_model("bert")
out.add_token_list([spelled(word) for word in words])
out.add_token_type_count(config["type_vocab_size"])
out.add_pad_token_id(words.index("[PAD]"))
out.add_unk_token_id(words.index("[UNK]"))
out.add_bos_token_id(words.index("[CLS]"))
out.add_sep_token_id(words.index("[SEP]"))

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
for name, tensor in load_file(fetch("model.safetensors")).items():
    if not name.startswith(("pooler.", "embeddings.position_ids")):
        out.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor)

out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
part.rename(sys.argv[1])
