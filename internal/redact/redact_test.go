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

func TestPeople(t *testing.T) {
	for in, want := range map[string]string{
		"write to a.b+c@mail.example.org.":    "write to [email].",
		`to:\nuser@example.com`:               `to:\n[email]`,
		"cd /home/user/src, /Users/user.":     "cd ~/src, ~.",
		`"x\n/home/user\ny"`:                  `"x\n~\ny"`,
		`\/home\/user\/src`:                   `~\/src`,
		"file:///home/user/a":                 "file:~/a",
		"cc -I/home/user/include /root/.ssh":  "cc -I~/include ~/.ssh",
		`C:\Users\Some User\src`:              `~\src`,
		`"c:\\users\\tester\\src"`:            `"~\\src"`,
		"/mnt/c/Users/user/src":               "/mnt/c~/src",
		"projects/-home-user-src-app/a.jsonl": "projects/~-src-app/a.jsonl",
		"-Users-user-app C--Users-user-app":   "~-app C-~-app",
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
	} {
		assert.Equal(t, s, Text(s))
	}
}

func FuzzText(f *testing.F) {
	for _, s := range []string{pem, `C:\Users\a b\c`, `\"token\":\"` + body, "a://b:c@d.ef", "--password x"} {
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
