// A real Vendure on loopback, in this process and in memory. scripts/check.js installs it, and
// names its folder in CALLGATE_VENDURE.
import { createRequire } from "node:module";
import { join } from "node:path";

const PRODUCTS = { Bowl: 1999, Dish: 11990 };

const INITIAL_DATA = {
  defaultLanguage: "en",
  defaultZone: "Europe",
  countries: [{ name: "France", code: "FR", zone: "Europe" }],
  taxRates: [{ name: "None", percentage: 0 }],
  shippingMethods: [{ name: "Post", price: 490 }],
  paymentMethods: [
    {
      name: "card",
      handler: {
        code: "dummy-payment-handler",
        arguments: [{ name: "automaticSettle", value: "true" }],
      },
    },
  ],
  collections: [],
};

async function boot() {
  process.env.VENDURE_DISABLE_TELEMETRY = "true";
  const vendure = createRequire(join(process.env.CALLGATE_VENDURE, "/"))("@vendure/core");
  const app = await vendure.bootstrap({
    apiOptions: { hostname: "127.0.0.1", port: 0 },
    authOptions: { tokenMethod: ["bearer", "api-key"] },
    dbConnectionOptions: { type: "sqljs", synchronize: true },
    paymentOptions: { paymentMethodHandlers: [vendure.dummyPaymentHandler] },
    logger: new vendure.NoopLogger(),
  });
  await app.get(vendure.Populator).populateInitialData(INITIAL_DATA);
  return app;
}

/** A session on one of the two APIs. Each request gives its one field, and throws if refused. */
function sessionAt(url) {
  let token;
  return async (query, variables) => {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify({ query, variables }),
    });
    token = response.headers.get("vendure-auth-token") ?? token;
    const { data, errors } = await response.json();
    const last = Object.values(data ?? {}).at(-1);
    if (errors || last?.errorCode) {
      throw new Error(`Vendure refused ${query}: ${JSON.stringify(errors ?? last)}`);
    }
    return last;
  };
}

/** Gives the id of each product's variant. */
async function stock(admin) {
  const variants = [];
  for (const [name, price] of Object.entries(PRODUCTS)) {
    const translations = `translations: [{ languageCode: en, name: "${name}"`;
    const product = await admin(`mutation {
      createProduct(input: { ${translations}, slug: "${name}", description: "" }] }) { id }
    }`);
    const [variant] = await admin(`mutation {
      createProductVariants(input: [{
        productId: ${product.id}, sku: "${name}", price: ${price}, stockOnHand: 999, ${translations} }]
      }]) { id }
    }`);
    variants.push(variant.id);
  }
  return variants;
}

/** Starts Vendure with two products. Close it with `close`. */
export async function startVendure() {
  const app = await boot();
  const origin = `http://127.0.0.1:${app.getHttpServer().address().port}`;
  const admin = sessionAt(`${origin}/admin-api`);
  await admin('mutation { login(username: "superadmin", password: "superadmin") { __typename } }');
  await admin(`mutation {
    updateChannel(input: { id: 1, defaultCurrencyCode: EUR, availableCurrencyCodes: [EUR] }) {
      ... on ErrorResult { errorCode }
    }
  }`);
  const [bowl, dish] = await stock(admin);
  const role = await admin(`mutation {
    createRole(input: {
      code: "chat", description: "", permissions: [ReadOrder, UpdateOrder, ReadCustomer]
    }) { id }
  }`);

  return {
    origin,
    admin,
    close: () => app.close(),

    /** An API key with only the permissions that the guide lists. */
    async newKey() {
      const { apiKey, entityId } = await admin(`mutation {
        createApiKey(input: {
          roleIds: [${role.id}], translations: [{ languageCode: en, name: "chat" }]
        }) { apiKey entityId }
      }`);
      const revoke = () => admin(`mutation { deleteApiKeys(ids: [${entityId}]) { result } }`);
      return { apiKey, revoke };
    },

    /** A guest's paid order of two bowls and `dishes` dishes, with an internal note. */
    async order(email, dishes = 1) {
      const guest = sessionAt(`${origin}/shop-api`);
      // The first request opens the session.
      await guest(
        `mutation { addItemToOrder(productVariantId: ${bowl}, quantity: 2) { __typename } }`,
      );
      const order = await guest(`mutation {
        addItemToOrder(productVariantId: ${dish}, quantity: ${dishes}) { __typename }
        setCustomerForOrder(input: { emailAddress: "${email}", firstName: "A", lastName: "Guest" }) {
          __typename
        }
        setOrderShippingAddress(input: { streetLine1: "1 rue Exemple", countryCode: "FR" }) {
          __typename
        }
        setOrderShippingMethod(shippingMethodId: [1]) { __typename }
        transitionOrderToState(state: "ArrangingPayment") { __typename }
        addPaymentToOrder(input: { method: "card", metadata: {} }) {
          ... on Order { id code lines { id quantity } payments { id } }
          ... on ErrorResult { errorCode message }
        }
      }`);
      await admin(`mutation {
        addNoteToOrder(input: { id: ${order.id}, note: "margin 42%", isPublic: false }) { id }
      }`);
      return order;
    },

    /** Takes all of an order to the state "Shipped" or "Delivered". */
    async fulfil({ lines }, state) {
      const input = {
        lines: lines.map(({ id, quantity }) => ({ orderLineId: id, quantity })),
        handler: {
          code: "manual-fulfillment",
          arguments: [
            { name: "method", value: "Post" },
            { name: "trackingCode", value: "6A1" },
          ],
        },
      };
      const { id } = await admin(
        `mutation ($input: FulfillOrderInput!) {
          addFulfillmentToOrder(input: $input) { ... on Fulfillment { id } }
        }`,
        { input },
      );
      await admin(`mutation {
        transitionFulfillmentToState(id: ${id}, state: "${state}") { ... on ErrorResult { errorCode } }
      }`);
    },

    /** What Vendure itself has recorded: the order's state, and the total of each refund. */
    async recordOf({ id }) {
      const order = await admin(`{ order(id: ${id}) { state payments { refunds { total } } } }`);
      return [order.state, ...order.payments.flatMap(({ refunds }) => refunds.map((r) => r.total))];
    },
  };
}
