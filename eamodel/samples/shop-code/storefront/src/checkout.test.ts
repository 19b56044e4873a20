import { totalInCents } from "./checkout";

test("REQ-01.1: the total includes delivery", () => {
  expect(totalInCents([1200, 800], 495)).toBe(2495);
});
