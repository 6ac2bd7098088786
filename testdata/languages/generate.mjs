// Writes intl.json: ages, stamps and prices as JavaScript's Intl spells them in
// each language. Run "node generate.mjs" in this folder.
import fs from "node:fs";

const currencies = {
  ar: "SAR", "ar-EG": "EGP", bg: "EUR", bn: "BDT", ca: "EUR", cs: "CZK", da: "DKK", de: "EUR", "de-CH": "CHF", el: "EUR",
  en: "USD", "en-GB": "GBP", "en-IN": "INR", es: "EUR", "es-MX": "MXN", et: "EUR", fa: "IRR", fi: "EUR", fr: "EUR",
  "fr-CA": "CAD", he: "ILS", hi: "INR", hr: "EUR", hu: "HUF", id: "IDR", it: "EUR", ja: "JPY", ko: "KRW", lt: "EUR",
  lv: "EUR", ms: "MYR", nb: "NOK", nl: "EUR", pl: "PLN", pt: "BRL", "pt-PT": "EUR", ro: "RON", ru: "RUB", sk: "EUR",
  sl: "EUR", sr: "RSD", sv: "SEK", th: "THB", tr: "TRY", uk: "UAH", vi: "VND", zh: "CNY", "zh-TW": "TWD",
};
const ages = [[45, "second"], [1, "minute"], [5, "minute"], [2, "hour"], [21, "hour"], [1, "day"], [3, "day"], [2, "week"], [6, "month"]];
const visits = ["2026-03-30T08:07:09Z", "2026-03-31T15:41:30Z", "2026-04-01T00:23:02Z", "2026-11-12T12:58:47Z"];
const stampStyles = {
  full: { dateStyle: "full", timeStyle: "long" },
  long: { dateStyle: "long", timeStyle: "medium" },
  medium: { dateStyle: "medium", timeStyle: "short" },
  short: { dateStyle: "short", timeStyle: "short" },
  date: { dateStyle: "full" },
  time: { timeStyle: "medium" },
};
const amounts = [129, 1299, 1234567];

const mapValues = (object, f) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, f(value, key)]));

const languages = mapValues(currencies, (currency, tag) => ({
  currency,
  ages: mapValues({ long: "long", short: "short", narrow: "narrow" }, (style) =>
    ages.map(([count, unit]) => new Intl.RelativeTimeFormat(tag, { style }).format(-count, unit))),
  stamps: mapValues(stampStyles, (style) =>
    visits.map((visit) => new Intl.DateTimeFormat(tag, { ...style, timeZone: "UTC" }).format(new Date(visit)))),
  prices: mapValues({ symbol: "symbol", code: "code" }, (currencyDisplay) =>
    amounts.map((amount) => new Intl.NumberFormat(tag, { style: "currency", currency, currencyDisplay }).format(amount))),
}));

const lines = Object.entries(languages).map(([tag, language]) => `${JSON.stringify(tag)}: ${JSON.stringify(language)}`);
fs.writeFileSync("intl.json", `{"visits": ${JSON.stringify(visits)}, "amounts": ${JSON.stringify(amounts)}, "languages": {\n${lines.join(",\n")}\n}}\n`);
