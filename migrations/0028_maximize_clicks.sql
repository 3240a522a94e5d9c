-- The mirror names this Google Ads bid strategy as the tools take it.
update entities set fields = fields || '{"bidStrategy": "maximize_clicks"}'
where type = 'campaign' and fields ->> 'bidStrategy' = 'target_spend';
