import { expect, test } from "vitest";
import { day, money, relative, sentence, showTimesIn, totals } from "./format";

test("an amount keeps every minor unit of its currency", () => {
  expect(money({ cents: 99_999_999_999, currency: "EUR" })).toBe("€999,999,999.99");
  expect(money({ cents: 8505, currency: "HUF" })).toMatch(/85\.05$/);
  expect(money({ cents: 8505, currency: "JPY" })).toMatch(/8,505$/);
});

test("currencies stay apart", () => {
  const amounts = [
    { cents: 100, currency: "EUR" },
    { cents: 250, currency: "GBP" },
  ];
  expect(totals(amounts)).toBe("€1.00 + £2.50");
});

test("an instant follows the store's time zone and a date does not", () => {
  showTimesIn("America/New_York");
  expect(day("2027-01-01T02:00:00Z")).toBe("31 Dec 2026");
  expect(day("2027-01-01")).toBe("1 Jan 2027");
});

test("ages use the largest unit that fits", () => {
  const now = "2027-01-10T12:00:00Z";
  expect(relative("2027-01-10T11:59:30Z", now)).toBe("just now");
  expect(relative("2027-01-09T11:00:00Z", now)).toBe("25 h ago");
  expect(relative("2027-01-13T13:00:00Z", now)).toBe("in 3 days");
});

test("a message becomes a sentence, and an id in front keeps its spelling", () => {
  expect(sentence("give a reason")).toBe("Give a reason.");
  expect(sentence("p-17 is on hold.")).toBe("p-17 is on hold.");
});
