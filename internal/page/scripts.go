package page

import "strings"

// scriptWords are parts of the words for scripts and for browsers, in lower case.
// They are not taken from the lexicon, since a page's text must not change
// when that grows.
var scriptWords = strings.Fields(`javascript scripts scripting skript скрипт 스크립트 スクリプト 脚本 سكريبت اسکریپت
	browser navigateur navegador przeglądar prohlížeč prehliadač böngésző tarayıcı selain selaim webbläsar nettleser
	peramban браузер 浏览器 瀏覽器 ブラウザ 브라우저 متصفح مرورگر דפדפן เบราว์เซอร์ ब्राउज़र duyệt`)

// IsAboutScripts reports whether a line speaks of scripts or of the browser, as
// the lines of a request to turn on JavaScript do.
func IsAboutScripts(line string) bool {
	line = strings.ToLower(line)
	for _, word := range scriptWords {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}
