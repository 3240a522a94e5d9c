/** The part of the Admin API that is simulated, with Shopify's own names and types. Enums of codes are left open. */
export const SCHEMA = `
  schema { query: QueryRoot mutation: Mutation }
  scalar DateTime scalar Decimal scalar UnsignedInt64 scalar JSON scalar CurrencyCode scalar CountryCode
  scalar OrderDisplayFinancialStatus scalar OrderDisplayFulfillmentStatus scalar OrderTransactionKind scalar OrderTransactionStatus
  enum OrderSortKeys { ID UPDATED_AT }
  enum CustomerSortKeys { ID UPDATED_AT }
  enum ProductSortKeys { ID UPDATED_AT }
  enum ProductStatus { ACTIVE ARCHIVED DRAFT UNLISTED }

  type QueryRoot {
    shop: Shop!
    currentAppInstallation: AppInstallation!
    order(id: ID!): Order
    orders(first: Int, after: String, query: String, sortKey: OrderSortKeys): OrderConnection!
    customers(first: Int, after: String, query: String, sortKey: CustomerSortKeys): CustomerConnection!
    products(first: Int, after: String, query: String, sortKey: ProductSortKeys): ProductConnection!
    shopifyqlQuery(query: String!): ShopifyqlQueryResponse
  }
  type Mutation { appUninstall: AppUninstallPayload }
  type AppUninstallPayload { userErrors: [AppUninstallAppUninstallError!]! }
  type AppUninstallAppUninstallError { message: String! }

  type Shop { name: String! myshopifyDomain: String! ianaTimezone: String! currencyCode: CurrencyCode! }
  type AppInstallation { accessScopes: [AccessScope!]! }
  type AccessScope { handle: String! }
  type MoneyV2 { amount: Decimal! currencyCode: CurrencyCode! }
  type MoneyBag { shopMoney: MoneyV2! }
  type MailingAddress { countryCodeV2: CountryCode }
  type PageInfo { hasNextPage: Boolean! endCursor: String }
  ${['Order', 'Customer', 'Product', 'LineItem', 'OrderTransaction']
    .map(
      (node) =>
        `type ${node}Connection { nodes: [${node}!]! edges: [${node}Edge!]! pageInfo: PageInfo! } type ${node}Edge { cursor: String! node: ${node}! }`,
    )
    .join('\n')}

  type Order {
    id: ID! name: String! createdAt: DateTime! processedAt: DateTime! updatedAt: DateTime! cancelledAt: DateTime test: Boolean!
    displayFinancialStatus: OrderDisplayFinancialStatus
    displayFulfillmentStatus: OrderDisplayFulfillmentStatus!
    totalPriceSet: MoneyBag! currentTotalPriceSet: MoneyBag! currentTotalTaxSet: MoneyBag! totalRefundedSet: MoneyBag!
    totalReceivedSet: MoneyBag!
    shippingAddress: MailingAddress
    refunds(first: Int): [Refund!]!
    lineItems(first: Int, after: String): LineItemConnection!
  }
  type Refund { id: ID! processedAt: DateTime! totalRefundedSet: MoneyBag! transactions(first: Int, after: String): OrderTransactionConnection! }
  type OrderTransaction { kind: OrderTransactionKind! status: OrderTransactionStatus! amountSet: MoneyBag! }
  type LineItem { id: ID! title: String! quantity: Int! currentQuantity: Int! isGiftCard: Boolean! priceAfterAllDiscountsBeforeTaxesSet: MoneyBag! variant: ProductVariant }
  type ProductVariant { inventoryItem: InventoryItem! }
  type InventoryItem { unitCost: MoneyV2 }

  type Customer {
    id: ID! createdAt: DateTime! updatedAt: DateTime! numberOfOrders: UnsignedInt64! amountSpent: MoneyV2!
    displayName: String! firstName: String lastName: String defaultEmailAddress: CustomerEmailAddress defaultAddress: MailingAddress
  }
  type CustomerEmailAddress { emailAddress: String! }

  type Product {
    id: ID! updatedAt: DateTime! title: String! status: ProductStatus! productType: String! vendor: String!
    tracksInventory: Boolean! totalInventory: Int! priceRangeV2: ProductPriceRangeV2!
  }
  type ProductPriceRangeV2 { minVariantPrice: MoneyV2! maxVariantPrice: MoneyV2! }

  type ShopifyqlQueryResponse { tableData: ShopifyqlTableData parseErrors: [String!]! }
  type ShopifyqlTableData { columns: [ShopifyqlTableDataColumn!]! rows: JSON! }
  type ShopifyqlTableDataColumn { name: String! }
`;
