package redact

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Secrets are put together here, so that no scanner takes this file for a leak.
var (
	body = strings.Repeat("aB3", 12)
	pem  = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + body + "\n-----END RSA PRIVATE" + " KEY-----"
)

func TestSecrets(t *testing.T) {
	for in, want := range map[string]string{
		"use sk-" + "ant-" + body + ".":                 "use [secret].",
		`"a\nghp` + "_" + body + `\n"`:                  `"a\n[secret]\n"`,
		"AKIA" + strings.Repeat("Q", 16):                "[secret]",
		"eyJ" + body + "." + body + "." + body:          "[secret]",
		"Authorization: Bearer " + body:                 "Authorization: Bearer [secret]",
		"a\n" + pem + "\nb":                             "a\n[secret]\nb",
		strings.ReplaceAll(pem, "\n", `\n`):             "[secret]",
		pem[:50]:                                        "[secret]",
		"postgres://app:" + "p@ss@db.example.com/x":     "postgres://[secret]@db.example.com/x",
		"export DB_PASSWORD=" + "swordfish && go":       "export DB_PASSWORD=[secret] && go",
		"password: " + "swordfish\nport: 1":             "password: [secret]\nport: 1",
		`{"password": "` + `two words"}`:                `{"password": "[secret]"}`,
		`{\"api_key\":\"` + body + `\"}`:                `{\"api_key\":\"[secret]\"}`,
		"token := '" + body + "'":                       "token := '[secret]'",
		"https://example.com/?token=" + body + "&page=": "https://example.com/?token=[secret]&page=",
		"login --password " + "tr0ub4dor":               "login --password [secret]",
		"my password is " + "tr0ub4dor.":                "my password is [secret].",
	} {
		assert.Equal(t, want, Text(in))
		assert.True(t, Secret(in), in)
		assert.False(t, Secret(want), want)
	}
}

func TestSecretsInOtherDress(t *testing.T) {
	for _, form := range []string{
		"\x1b[31msk-ant-K\x1b[0m", `\u001b[32msk-ant-K`, "\x1b[01;31m\x1b[msk-\x1b[mK", "\x1b[34;1m\"token\"\x1b[0m: \x1b[0;32m\"K\"",
		"?x=a%20sk-ant-K", "a%3Dsk-proj-K", "Bearer%20K", `\uff1ask-proj-K`,
		`os.environ["API_KEY"] = "K"`, `const apiKey: string = "K"`, "SECRET_KEY_BASE=K", "GITHUB_TOKEN_2=K",
		"Authorization: Token K", "Cookie: theme=dark; sessionid=K", "the token is K", "**API_KEY**: K", "<password>K</password>",
		"curl -u admin:K", "mysql -uroot -pK", "aws configure set aws_secret_access_key ab/K", "?sv=1&sig=K", "Pwd=K;",
		"- name: DB_PASSWORD\n  value: K", `api_key:\n  K`, "https://hooks.example.com/services/T0/B0/K",
		pem[:32] + "id_rsa:2:K\n> K",
	} {
		in := strings.NewReplacer("KEY", "KEY", "TOKEN", "TOKEN", "Key", "Key", "K", body).Replace(form)
		assert.NotContains(t, Text(in), "aB3", form)
		assert.True(t, Secret(in), form)
	}
	for in, want := range map[string]string{
		"a \x1b[31msk-" + body + " b\x1b[0m c": "a \x1b[31m[secret] b\x1b[0m c",
		"?q=a%20sk-" + body + "%20b":           "?q=a%20[secret]%20b",
		"DB_PASSWORD=" + "ab(c;d&e go":         "DB_PASSWORD=[secret] go",
		"password = " + "correcthorse\n":       "password = [secret]\n",
		"**Password:** " + "hunter22":          "**Password:** [secret]",
	} {
		assert.Equal(t, want, Text(in))
	}
}

func TestPeople(t *testing.T) {
	for in, want := range map[string]string{
		"write to a.b+c@mail.example.org.":        "write to [email].",
		`to:\nuser@example.com`:                   `to:\n[email]`,
		"cd /home/user/src, /Users/user.":         "cd ~/src, ~.",
		`"x\n/home/user\ny"`:                      `"x\n~\ny"`,
		`\/home\/user\/src`:                       `~\/src`,
		"file:///home/user/a":                     "file:~/a",
		"cc -I/home/user/include /root/.ssh":      "cc -I~/include ~/.ssh",
		`C:\Users\Some User\src`:                  `~\src`,
		`"c:\\users\\tester\\src"`:                `"~\\src"`,
		"/mnt/c/Users/user/src":                   "/mnt/c~/src",
		"projects/-home-user-src-app/a.jsonl":     "projects/~-src-app/a.jsonl",
		"user%40example.com, usér@example.com":    "[email], [email]",
		"\x1b[34m/home/user/a %2Fhome%2Fuser%2Fa": "\x1b[34m~/a ~%2Fa",
		"vscode://file/home/user/a":               "vscode://file~/a",
		"-Users-user-app C--Users-user-app":       "~-app C-~-app",
	} {
		assert.Equal(t, want, Text(in))
		assert.False(t, Secret(in), in)
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, s := range []string{
		"keep the token count low", "max_tokens: 100000000", "the secret: practice", "token = next_token",
		"Forgot the password: ask for a new one", "password = os.environ['PW']", "PASSWORD=$DB_PASSWORD",
		`{"password": ""}`, "password: string", "the password is wrong", "if token == other1234 {",
		"task-management-for-teams-2024", "sk-learn-is-a-library-of-models", "Basic understanding",
		"https://example.com:8080/home/page", "git@example.com:a/b", "pkg@v1.2.3", "icon@2x.png",
		"work-from-home-policy", "</root>", "-----BEGIN CERTIFICATE-----", "sort_key=created_2",
		"https://example.com/scim/v2/Users/123", "src/Users/list.tsx", "100%25 of %d", "password = args.password\n",
		"the key is in TestReadsTheKeyFromTheEnvironment2", "token in src/auth/handler_v2_integration_test.go",
		"Mend the token parser\n\ncommit 3f2a9c1e7b5d4a6f8e0c2b1d9a7f5e3c4b6d8a0f", "keys/rollout-2026-03-01T10-00-00-0195a3b4-7c2d-7e1f-9a8b-3c4d5e6f7a8b.jsonl",
	} {
		assert.Equal(t, s, Text(s))
	}
}

func FuzzText(f *testing.F) {
	for _, s := range []string{pem, `C:\Users\a b\c`, `\"token\":\"` + body, "a://b:c@d.ef", "--password x", "\x1b[1mkey%20" + body} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if out := Text(s); Secret(s) && !strings.Contains(out, secretMark) {
			t.Errorf("%q has a secret, and became %q", s, out)
		}
	})
}

func BenchmarkText(b *testing.B) {
	s := strings.Repeat("func parse(path string) error { // see /home/user/src/a.go:12, where size = 4\n", 1000)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		Text(s)
	}
}
