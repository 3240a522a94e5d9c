const MORE = 'pageInfo { hasNextPage endCursor }';
const AMOUNT = '{ shopMoney { amount } }';
const PAGING = '$first: Int!, $after: String, $filter: String';

const LINES = `
  nodes {
    id title quantity currentQuantity isGiftCard
    priceAfterAllDiscountsBeforeTaxesSet ${AMOUNT}
    variant @include(if: $costs) { inventoryItem { unitCost { amount } } }
  }
  ${MORE}`;

/** Everything that is asked of the Admin API. */
export const QUERIES = {
  shop: `query Shop {
    shop { name myshopifyDomain ianaTimezone currencyCode }
    currentAppInstallation { accessScopes { handle } }
  }`,

  orders: `query Orders(${PAGING}, $personal: Boolean!, $costs: Boolean!) {
    list: orders(first: $first, after: $after, query: $filter, sortKey: UPDATED_AT) {
      nodes {
        id name processedAt cancelledAt test displayFinancialStatus displayFulfillmentStatus
        totalPriceSet { shopMoney { amount currencyCode } }
        currentTotalPriceSet ${AMOUNT}
        totalReceivedSet ${AMOUNT}
        currentTotalTaxSet ${AMOUNT}
        shippingAddress @include(if: $personal) { countryCodeV2 }
        refunds { id processedAt transactions(first: 25) { nodes { kind status amountSet ${AMOUNT} } } }
        lineItems(first: 15) { ${LINES} }
      }
      ${MORE}
    }
  }`,

  moreLines: `query MoreLines($id: ID!, $after: String, $costs: Boolean!) {
    order(id: $id) { lineItems(first: 100, after: $after) { ${LINES} } }
  }`,

  // Not displayName, which falls back on the email address and then the phone number.
  customers: `query Customers(${PAGING}, $personal: Boolean!) {
    list: customers(first: $first, after: $after, query: $filter, sortKey: UPDATED_AT) {
      nodes {
        id createdAt numberOfOrders amountSpent { amount currencyCode }
        ... @include(if: $personal) { firstName lastName defaultEmailAddress { emailAddress } defaultAddress { countryCodeV2 } }
      }
      ${MORE}
    }
  }`,

  products: `query Products(${PAGING}) {
    list: products(first: $first, after: $after, query: $filter, sortKey: ID) {
      nodes {
        id title status productType vendor tracksInventory totalInventory
        priceRangeV2 { minVariantPrice { amount currencyCode } maxVariantPrice { amount } }
      }
      ${MORE}
    }
  }`,

  report: 'query Report($query: String!) { shopifyqlQuery(query: $query) { tableData { rows } parseErrors } }',

  uninstall: 'mutation Uninstall { appUninstall { userErrors { message } } }',
};
