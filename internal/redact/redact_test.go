package redact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/redact"
)

func TestCredentialsAreTakenOut(t *testing.T) {
	for raw, want := range map[string]string{
		"https://ann:hunter2@a.example/p":                    "https://ann:REDACTED@a.example/p",
		"https://ann:p@ss%zz@a.example/p":                    "https://ann:REDACTED@a.example/p",
		"https://t0ken@a.example":                            "https://REDACTED@a.example",
		"https://a.example/?id=7&api_key=k&page=2":           "https://a.example/?id=7&api_key=REDACTED&page=2",
		"https://a.example/?X-Amz-Signature=a%2Fb==":         "https://a.example/?X-Amz-Signature=REDACTED",
		"https://a.example/?auth%5Btoken%5D=t&accessKey=k":   "https://a.example/?auth%5Btoken%5D=REDACTED&accessKey=REDACTED",
		"https://a.example/p;jsessionid=1A2B#access_token=t": "https://a.example/p;jsessionid=REDACTED#access_token=REDACTED",
		"https://a.example/?code=0123456789abcdefghij":       "https://a.example/?code=REDACTED",
		"https://a.example/?next=%2Fp%3Fapi_key%3Dk":         "https://a.example/?next=REDACTED",
		"https://a.example/?next=/p?api_key=k":               "https://a.example/?next=/p?api_key=REDACTED",
	} {
		assert.Equal(t, want, redact.URL(raw))
		assert.Equal(t, want, redact.URL(want), "a second time")
	}
	assert.Equal(t, []string{"p%40ss", "k"}, redact.Secrets("https://ann:p%40ss@a.example/?key=k"))
}

func TestWhatNamesThePageStays(t *testing.T) {
	for _, raw := range []string{
		"", "shop prices", "mailto:ann@a.example", "https://a.example/@ann?to=b@c.example",
		"https://a.example/a%2fb?q=a+b&author=ann&keyword=x&code=DE&compass=n&token=#top",
	} {
		assert.Equal(t, raw, redact.URL(raw))
	}
}
