import { expect, test } from "vitest";
import { readDate } from "./dates";

test.each(["02/01/2027", "2.1.2027", "2-1-2027", "02012027", " 2027-01-02 "])("%s is read", (typed) => {
  expect(readDate(typed)).toEqual({ date: "2027-01-02" });
});

test.each([
  ["02/01", "day, month and year"],
  ["02/01/", "day, month and year"],
  ["0201", "day, month and year"],
  ["02/01/27", "four digits"],
  ["020127", "four digits"],
  ["02/01/0027", "four digits"],
  ["02/01/20277", "four digits"],
  ["29/02/2027", "no such day"],
  ["01/31/2027", "no such day"],
  ["00/01/2027", "no such day"],
])("%s is refused", (typed, fault) => {
  expect(readDate(typed)).toEqual({ date: "", fault: expect.stringContaining(fault) });
});
