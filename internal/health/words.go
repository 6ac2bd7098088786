package health

import "strings"

// The phrases, in lower case, of pages that stand in for others.
var (
	botChecks = list(`checking your browser|just a moment...|just a moment…|verify you are human|verify that you are human
		verifying you are human|verify you are a human|confirm you are human|are you a robot|not a robot|are you a human
		unusual traffic|complete the captcha|solve the captcha|complete the security check|attention required!
		checking if the site connection is secure|enable javascript and cookies to continue|pardon our interruption
		press & hold|press and hold|you have been blocked|request unsuccessful|ddos protection by|making sure you're not a bot
		performing security verification|the requested url was rejected|enable js and disable any ad blocker
		you are now in line|you are in the queue|your estimated wait time|before you continue to
		dass sie ein mensch sind|kein roboter|vous êtes un humain|vous êtes humain|pas un robot|eres un ser humano|no eres un robot
		não é um robô|non sei un robot|вы не робот|ロボットではありません|人机验证|安全验证`)

	failures = list(`something went wrong|an error occurred|an error has occurred|an unexpected error|internal server error
		server error|application error|database error|fatal error|parse error|runtime error|error establishing
		could not connect|unable to connect|connection timed out|service unavailable|service temporarily unavailable
		service is temporarily unavailable|site is temporarily unavailable|page is temporarily unavailable|bad gateway
		gateway timeout|gateway time-out|too many requests|rate limit exceeded|access denied|403 forbidden|404 not found
		page not found|error 404|error 403|error 500|error 502|error 503|500 internal|502 bad|503 service|504 gateway
		page could not be found|page cannot be found|page doesn't exist|page does not exist|down for maintenance
		under maintenance|undergoing maintenance|scheduled maintenance|maintenance mode|be back soon|be back shortly|be right back
		please try again later|technical difficulties|there has been a critical error|no healthy upstream|upstream connect error
		traceback (most recent|account has been suspended|welcome to nginx
		ein fehler ist aufgetreten|seite nicht gefunden|wartungsarbeiten|etwas ist schiefgelaufen|zugriff verweigert
		une erreur est survenue|une erreur s'est produite|page introuvable|en maintenance|accès refusé
		ha ocurrido un error|se ha producido un error|algo salió mal|página no encontrada|en mantenimiento|acceso denegado
		ocorreu um erro|página não encontrada|em manutenção|si è verificato un errore|pagina non trovata|in manutenzione
		er is iets misgegaan|pagina niet gevonden|wystąpił błąd|произошла ошибка|страница не найдена|доступ запрещен|доступ запрещён|технические работы
		エラーが発生しました|ページが見つかりません|メンテナンス中|页面不存在|系统维护|服务器错误|오류가 발생`)

	// bareErrors are errors only as the whole content.
	bareErrors = list(`forbidden|not found|unauthorized|bad request`)

	needsScript = list(`enable javascript|javascript is required|javascript is disabled|requires javascript|needs javascript
		turn on javascript|javascript aktivieren|activer javascript|activez javascript|habilita javascript|javascriptを有効`)

	// placeholders are a shell only as the whole content.
	placeholders = list(`loading|please wait|loading, please wait|loading app|redirecting|wird geladen|laden|lädt|chargement
		chargement en cours|cargando|carregando|caricamento|загрузка|読み込み中|加载中`)
)

func list(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == '|' || r == '\n' || r == '\t' })
}
