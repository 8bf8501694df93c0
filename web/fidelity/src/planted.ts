// What the shop holds. Every secret is made up, or a published test number.

/** In the page from the start. The site's files name them as `{{key}}`. */
export const served = {
  ownerEmail: "owner@lamps.example",
  firstRowEmail: "wholesale@depot.example",
  firstRowPhone: "+1 202-555-0143",
  savedCard: "5555 5555 5555 4444",
  iban: "GB82WEST12345698765432",
  csrfToken: "c8Vn2LqT5xRb7KdW9mZs3HyF",
  logoToken: "Lg4tP9wXe2Nc6VbQ8rJk5DsA",
  bannerToken: "Bn7yH3uMf5Tz9QwC2xKe8RpG",
};

/** Added to the table by a mutation, after signing in. */
export const fetched = {
  laterRowEmail: "returns@outlet.example",
  laterRowPhone: "+44 20 7946 0958",
};

/** Only ever in headers and bodies. */
export const transported = {
  accessToken: "At6kW2zRq9Ym4XcV7bLn3JdU",
  sessionCookie: "Sc5fE8gNv3Pw7ZtH2qMx9KaB",
};

export const typed = {
  email: "buyer@mail.example",
  password: "Wick7&shade-Quartz!",
  card: "4242 4242 4242 4242",
  oneTimeCode: "80417365",
};

export const passwordPrefix = typed.password.slice(0, 9);
export const cardPrefix = typed.card.slice(0, 11);

/** No secrets: only a stricter policy than the default removes any of these. */
export const harmless = {
  pageText: ["Sign in", "ORD-2026-004417", "$1,249.00", "Saved for later:", "Refunds go to"],
  passwordHint: "Never share your password with anyone.",
  laterOrder: "ORD-2026-009052",
  deliveryNote: "Ring the side bell",
  staffNotes: ["Asked twice for a", "discount", "Offer free bulbs next time"],
  chatMessages: ["The parcel was left outside", "A neighbour took it in"],
  chatLink: "/tickets/5512",
  // Sixteen digits of the path pass for a card; the parameters sit beside tokens in `url()`.
  graphics: ["M4 40 L24 4.4111111111111111 44 40 Z", "?size=small&", "&size=large"],
};
