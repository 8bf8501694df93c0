export { ACCOUNT, COUPON, TEST_CARD } from "./catalog";
export { type Shop, type ShopOptions, startShop } from "./server";
export type { Order, ShopState } from "./store";
